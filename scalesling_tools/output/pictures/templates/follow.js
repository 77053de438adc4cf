// Under `scalesling watch`, a script beside the page says which version is the latest, and when `watch` last wrote it.
// A local page can load a script, though it can fetch nothing.
const LONGEST_SILENCE = 15000;
const stoppedNotice = Object.assign(document.createElement("p"), { className: "notice stopped" });

function sayStopped(text) {
  if (!text) return stoppedNotice.remove();
  if (stoppedNotice.isConnected && stoppedNotice.textContent === text) return;
  stoppedNotice.textContent = text;
  document.getElementById("notices").append(stoppedNotice);
}

function lookForNews() {
  const script = Object.assign(document.createElement("script"), {
    src: `${document.body.dataset.follow}?${Date.now()}`,
  });
  script.onerror = () => {
    script.remove();
    sayStopped("scalesling watch has stopped, so this page no longer follows your saves.");
    setTimeout(lookForNews, 1000);
  };
  script.onload = () => {
    script.remove();
    if (window.latestReport !== document.body.dataset.version) {
      rememberFocus();
      savePlace();
      location.reload();
      return;
    }
    const isSilent = Date.now() - window.latestBeat > LONGEST_SILENCE;
    sayStopped(isSilent && "scalesling watch has stopped, or is still checking, so this page may be out of date.");
    setTimeout(lookForNews, 150);
  };
  document.head.append(script);
}
if (document.body.dataset.follow) lookForNews();
