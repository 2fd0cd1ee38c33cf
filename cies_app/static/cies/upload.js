// Sends the hand-in form with a progress bar. Without this, the form is sent as it is.

const form = document.querySelector(".cies [data-upload]");

function holdPage(event) {
  event.preventDefault();
}

function setBusy(busy) {
  form.querySelector("button").disabled = busy;
  form.querySelector("[data-upload-progress]").hidden = !busy;
  if (busy) addEventListener("beforeunload", holdPage);
  else removeEventListener("beforeunload", holdPage);
}

function showError(message) {
  const error = form.querySelector("[data-error]");
  error.textContent = message;
  error.hidden = !message;
}

function send(event) {
  event.preventDefault();
  const text = form.dataset;
  if (form.elements.recording.files[0].size > Number(text.mostBytes)) {
    return showError(text.tooLarge);
  }
  const bar = form.querySelector("progress");
  const label = form.querySelector("[role=status]");
  // fetch() cannot report an upload's progress.
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.upload.onload = () => {
    label.textContent = text.checking;
    bar.removeAttribute("value");
  };
  request.onloadend = () => {
    setBusy(false);
    const { receipt, error } = request.response ?? {};
    if (receipt) return location.assign(receipt);
    // 200 without a receipt is the sign-in page, and 403 the refusal of an expired form.
    const causes = { 0: text.broken, 200: text.signedOut, 403: text.signedOut };
    showError(error ?? causes[request.status] ?? text.notStored);
  };
  request.open("POST", form.action);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.send(new FormData(form));
  showError("");
  bar.value = 0;
  label.textContent = text.sending;
  setBusy(true);
}

form?.addEventListener("submit", send);
