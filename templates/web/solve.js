// When the MDP's text gets a new gamma, the discount's box is emptied, so that it cannot override it.
{
  const mdp = document.querySelector("textarea[name=mdp]"), box = mdp.form.elements.gamma;
  const stated = () => mdp.value.match(/(?:gamma|discount|γ)"? *: *([^\s,]+)/i)?.[1];
  let last = stated();
  mdp.addEventListener("input", () => {
    if (box && stated() && stated() !== last) box.value = "";
    last = stated();
  });
  mdp.addEventListener("paste", () => { last = undefined; });
  // A file is solved as soon as it is chosen.
  mdp.form.elements.file?.addEventListener("change", () => mdp.form.requestSubmit());
}

// A larger MDP's diagram and plot take longer than its values, so they follow.
if (document.querySelector("#pictures")) {
  fetch("/solve?pictures").then(async (reply) => {
    const whole = new DOMParser().parseFromString(await reply.text(), "text/html");
    const isSame = whole.querySelector("#mdp").innerHTML === document.querySelector("#mdp").innerHTML; // another tab may have solved another
    if (isSame) document.querySelector("#solution").replaceWith(whole.querySelector("#solution"));
  }).catch(() => {});
}
