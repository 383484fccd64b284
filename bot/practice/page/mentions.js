// This is appended to the page's composer.js. A tap on a command in a message puts that command in the composer.
document.getElementById("channel-message-list").addEventListener("click", (event) => {
  const command = event.target.closest(".command-mention")?.textContent;
  if (!command) return;
  // While a command is being filled in, its boxes stand in place of the text box.
  document.querySelector(".command-context-close")?.click();
  const input = document.getElementById("channel-composer-input");
  input.value = command;
  input.focus();
  input.dispatchEvent(new Event("input", { bubbles: true }));
  const entries = [...document.querySelectorAll(".command-entry strong")];
  entries.find((entry) => entry.textContent === command)?.click();
});

// The list of commands would stay open after Send, and cover the reply.
document.getElementById("channel-composer").addEventListener("submit", () => {
  document.getElementById("channel-composer-input").dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
});
