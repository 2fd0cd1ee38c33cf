// The LMS closes this page when it gets the message, which holds nothing secret.

document.querySelector("[data-close]").onclick = () =>
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
