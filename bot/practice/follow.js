// Added to the page's timeline.js: the channel stays at its newest message until the reader scrolls up.
// The page's own test, being within a pixel of the bottom, fails whenever a picture loads or the composer grows.
let following = true;
{
  const pane = document.getElementById("channel-timeline");
  const list = document.getElementById("channel-message-list");
  const on = (id, event, listener) => document.getElementById(id).addEventListener(event, listener, true);
  let top = 0;
  let redrawn = 0;
  let release;

  // A redrawn message is shorter until its picture is back, and the scroll that this causes is not the reader's.
  new MutationObserver(() => { redrawn = performance.now(); }).observe(list, { childList: true, subtree: true });
  pane.addEventListener("scroll", () => {
    if (pane.scrollHeight - pane.scrollTop - pane.clientHeight < 8) following = true;
    else if (pane.scrollTop < top && performance.now() - redrawn > 250) following = false;
    top = pane.scrollTop;
  });

  // Opening a select redraws its message too, which would push it off the screen and so close it.
  const holdHeight = (event) => {
    if (!event.target.closest(".preview-select")) return;
    list.style.minHeight = `${list.offsetHeight}px`;
    clearTimeout(release);
    release = setTimeout(() => { list.style.minHeight = ""; }, 1000);
  };
  on("channel-timeline", "click", holdHeight);
  on("channel-timeline", "keydown", holdHeight);

  const follow = () => { following = true; };
  on("channel-composer", "submit", follow);
  on("channel-composer", "keydown", (event) => event.key === "Enter" && follow());
  on("viewer-picker", "change", follow);
  on("new-messages", "click", follow);
}
