// Under `scalesling watch`, a script beside the page says which version is the latest. A local page can load a script,
// though it can fetch nothing.
function lookForNews() {
  const script = Object.assign(document.createElement("script"), { src: `${document.body.dataset.follow}?${Date.now()}` });
  script.onload = script.onerror = (event) => {
    script.remove();
    if (event.type === "load" && window.latestReport !== document.body.dataset.version) {
      keepEverything();
      location.reload();
    } else setTimeout(lookForNews, event.type === "load" ? 150 : 2000);
  };
  document.head.append(script);
}
if (document.body.dataset.follow) lookForNews();
