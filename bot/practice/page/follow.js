// This is appended to the page's timeline.js. It keeps the channel at its newest message until the reader scrolls up.
// The page's own test, being within a pixel of the bottom, fails whenever a picture loads or the composer grows, so
// that test is replaced with `following`.
let following = true;
{
  const NEAR_BOTTOM_PIXELS = 8;
  const REDRAW_MILLISECONDS = 250;
  const HOLD_HEIGHT_MILLISECONDS = 1000;

  const pane = document.getElementById("channel-timeline");
  const list = document.getElementById("channel-message-list");
  const listen = (id, event, listener) =>
    document.getElementById(id).addEventListener(event, listener, { capture: true });
  let lastScrollTop = 0;
  let lastRedrawTime = 0;
  let releaseTimer;

  // Above the pane this button would take room all the time. Inside, it is met only at the top of the channel.
  pane.prepend(document.getElementById("history-older"));

  // A redrawn message is shorter until its picture is back, and the scroll that this causes is not the reader's.
  new MutationObserver(() => { lastRedrawTime = performance.now(); }).observe(list, { childList: true, subtree: true });
  pane.addEventListener("scroll", () => {
    const isNearBottom = pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR_BOTTOM_PIXELS;
    const isRedrawOver = performance.now() - lastRedrawTime > REDRAW_MILLISECONDS;
    if (isNearBottom) following = true;
    else if (pane.scrollTop < lastScrollTop && isRedrawOver) following = false;
    lastScrollTop = pane.scrollTop;
  });

  // Opening a select redraws its message too, which would push it off the screen and so close it.
  const holdHeight = (event) => {
    if (!event.target.closest(".preview-select")) return;
    list.style.minHeight = `${list.offsetHeight}px`;
    clearTimeout(releaseTimer);
    releaseTimer = setTimeout(() => { list.style.minHeight = ""; }, HOLD_HEIGHT_MILLISECONDS);
  };
  listen("channel-timeline", "click", holdHeight);
  listen("channel-timeline", "keydown", holdHeight);

  const follow = () => { following = true; };
  listen("channel-composer", "submit", follow);
  listen("channel-composer", "keydown", (event) => {
    if (event.key === "Enter") follow();
  });
  listen("viewer-picker", "change", follow);
  listen("new-messages", "click", follow);
}
