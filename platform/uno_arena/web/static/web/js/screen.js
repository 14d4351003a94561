// A button and a key with which a page for a projector fills the screen.

const button = document.getElementById("full-screen");

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", toggleFullScreen);
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (key === "f" && !(ctrlKey || metaKey || altKey)) toggleFullScreen();
});
