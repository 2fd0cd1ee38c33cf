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

/** Resolves with the receipt page's URL. Rejects with an Error that the form already shows. */
export function handIn(form, file) {
  const text = form.dataset;
  const bar = form.querySelector("[data-upload-progress] progress");
  const label = form.querySelector("[data-upload-progress] [role=status]");
  return new Promise((resolve, reject) => {
    const fail = (message) => {
      showError(message);
      reject(new Error(message));
    };
    if (file.size > Number(text.mostBytes)) return fail(text.tooLarge);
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
      if (receipt) return resolve(receipt);
      // 200 without a receipt is the sign-in page, and 403 the refusal of an expired form.
      const causes = { 0: text.broken, 200: text.signedOut, 403: text.signedOut };
      fail(error ?? causes[request.status] ?? text.notStored);
    };
    const fields = new FormData(form);
    fields.set("recording", file, file.name ?? "recording");
    request.open("POST", form.action);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.send(fields);
    showError("");
    bar.value = 0;
    label.textContent = text.sending;
    setBusy(true);
  });
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  handIn(form, form.elements.recording.files[0]).then((receipt) => location.assign(receipt), () => {});
});
