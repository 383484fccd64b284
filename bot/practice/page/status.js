// This is appended to the page's workbench.js. The page reports on every action, and only trouble is worth showing.
{
  const TROUBLE = /interrupted|uncertain|not completed|ended|unavailable/;
  const status = document.getElementById("action-status");
  new MutationObserver(() => status.classList.toggle("is-trouble", TROUBLE.test(status.textContent)))
    .observe(status, { childList: true });
}
