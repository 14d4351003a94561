// How a page in an LMS's frame hands back to it.

document.querySelector("form[data-send-at-once]")?.submit();

document.querySelector("[data-close]")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
