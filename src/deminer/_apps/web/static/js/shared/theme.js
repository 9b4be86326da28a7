// Sets the root's data-theme. It is a classic script, so that it runs before the first paint.

{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  const { dataset } = document.documentElement;

  const apply = () => {
    dataset.theme = usual();
    try {
      dataset.theme = localStorage.getItem("theme") || usual();
    } catch {
      // Storage is turned off, and the system's theme holds.
    }
  };
  apply();
  system.addEventListener("change", apply);

  document.addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme")?.addEventListener("click", () => {
      dataset.theme = dataset.theme === "dark" ? "light" : "dark";
      localStorage.setItem("theme", dataset.theme === usual() ? "" : dataset.theme);
    });
  });
}
