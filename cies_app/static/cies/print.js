// Without this the button stays hidden, and the browser's own menu prints.

const button = document.querySelector(".cies [data-print]");
button.hidden = false;
button.onclick = () => print();
