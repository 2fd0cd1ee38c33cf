// The few things that every part does with a video.

export function play(video) {
  // A pause or a second request interrupts the request to play, which is no error.
  video.play().catch(() => {});
}

export function toggle(video) {
  if (video.paused) play(video);
  else video.pause();
}

// A spoken comment and the video never talk over each other.
export function playOneAtATime({ root, signal }) {
  const pauseOthers = ({ target }) => {
    for (const other of root.querySelectorAll("audio, [data-player] video")) {
      if (other !== target) other.pause();
    }
  };
  root.addEventListener("play", pauseOthers, { capture: true, signal });
}

export function move(video, seconds) {
  video.currentTime = Math.max(video.currentTime + seconds, 0);
}

export function clock(seconds) {
  const whole = Math.floor(seconds);
  const padded = (number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  if (minutes < 60) return `${minutes}:${padded(whole)}`;
  return `${Math.floor(minutes / 60)}:${padded(minutes)}:${padded(whole)}`;
}
