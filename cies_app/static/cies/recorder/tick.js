// A worker's timer keeps its pace in a hidden tab. The page's own timers slow to one a second
// there, and its animation frames stop.

onmessage = ({ data: milliseconds }) => setTimeout(() => postMessage(null), milliseconds);
