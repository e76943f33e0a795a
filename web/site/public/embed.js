// Defines <shard-shift>. This file works as a classic script and as a module, so it has no import
// statement. A classic script from another origin cannot import by a relative path.
import(
  document.currentScript
    ? new URL('hosted-element.js', document.currentScript.src)
    : './hosted-element.js'
);
