// Tells a browser that is too old for the pages so, in place of leaving it blank.
// It must run where the modules cannot, so it is a plain script in the JavaScript of 2009.
// biome-ignore-all lint/complexity/useArrowFunction: too new
// biome-ignore-all lint/complexity/useOptionalChain: too new

(function () {
  function tell() {
    document.getElementById("too-old").removeAttribute("hidden");
  }

  // The newest things that the pages need. docs/playing.md names the versions that have them.
  if (!(window.HTMLDialogElement && window.CSS && CSS.supports("selector(:is(a))"))) tell();
  // No feature test shows whether a module can be parsed.
  addEventListener("error", function (event) {
    if (event.error instanceof SyntaxError) tell();
  });
})();
