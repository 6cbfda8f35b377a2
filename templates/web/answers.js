// Answer boxes in Practise and mock exams: previews, saving on the server, and the exam's clock.
// Every student's page runs this, so that drafts left in the browser are sent from any of them.
{
  const { owner, now: renderedAt } = document.currentScript.dataset;
  // The server's time. Between its replies, it goes by a timer that setting the clock cannot move.
  let offset = renderedAt - performance.now(), clockOffset = renderedAt - Date.now();
  const now = () => Math.round(performance.now() + offset);
  const form = document.querySelector("[data-form]"), status = document.querySelector("#saved");

  // A verdict or a reading goes as soon as its box changes.
  for (const holder of document.querySelectorAll("[data-form] .input")) {
    const field = holder.querySelector("[data-box]"), output = holder.querySelector("output");
    const preview = debounced(async () => {
      const { part, box } = field.dataset, text = field.value;
      const reply = await post(form.dataset.preview, new URLSearchParams({ form: form.dataset.form, part, box, text }));
      const reading = reply?.ok ? await reply.text() : "";
      if (field.value === text) output.innerHTML = reading;
    }, 60);
    holder.addEventListener("draft", () => {
      holder.className = "input";
      holder.querySelector(".verdict")?.remove();
      output?.replaceChildren();
      if (field) preview();
    });
  }

  const drafts = new Drafts(owner, now);
  let onServer = JSON.parse(form?.dataset.saved ?? "{}"); // each box's [time, text]
  let awaited = "", isReachable = true, isLeaving = false, nextTry;
  const unsaved = () => drafts.boxes.filter(({ box, time }) => time > (onServer[box]?.[0] ?? 0));

  function tell(news = "") {
    const kept = `${drafts.isStored ? "Kept in this browser" : "Not saved: keep this page open"} until ${awaited}`;
    const saved = drafts.boxes.some(({ text }) => text) ? "Saved" : "";
    const state = !unsaved().length ? saved : isReachable ? "Saving" : kept;
    if (status) status.textContent = news && state ? `${news}. ${state}` : news || state;
  }

  // Sends the drafts that the server may lack, and shows those that this page lacks.
  // Returns whether the server answered. If not, the drafts stay, and it is asked again.
  async function exchange() {
    const sent = drafts.stored(), body = new URLSearchParams(form ? { shown: form.dataset.form } : {});
    for (const draft of [...sent, ...unsaved()]) {
      for (const name of ["form", "box", "time", "text"]) body.append(name, draft[name]);
    }
    if (!form && !sent.length) return true;
    const askedAt = performance.now(), reply = await post(`/drafts/${owner}`, body);
    const forms = reply?.ok && await reply.json().catch(() => null);
    isReachable = Boolean(forms);
    clearTimeout(nextTry);
    if (!forms) {
      const isSignedOut = [401, 409].includes(reply?.status);
      awaited = isSignedOut ? "you sign in again, in another tab" : "the server answers again";
      nextTry = setTimeout(exchange, 1000);
      if (!status?.dataset.refused) tell();
      return false;
    }
    const time = reply.headers.get("Server-Time"); // which it read between the request and now
    offset = Math.min(Math.max(offset, time - performance.now()), time - askedAt);
    clockOffset = now() - Date.now();
    // Answers that reached an exam too late stay for a week, in case staff reopen it.
    const mayCount = (draft) => draft.form.startsWith("exam-") && !forms[draft.form] && now() - draft.time < 7 * 864e5;
    drafts.forget(sent.filter((draft) => !mayCount(draft)));
    if (form) receive(forms[form.dataset.form]);
    return true;
  }

  // `saved` is null if the form was closed in another window.
  function receive(saved) {
    if (!saved) return isLeaving || location.replace(location.pathname);
    for (const [box, [time, text]] of Object.entries(saved)) {
      if (time >= (onServer[box]?.[0] ?? 0)) onServer[box] = [time, text]; // replies may cross
      drafts.show([{ form: form.dataset.form, box, time, text }]);
    }
    delete status.dataset.refused;
    tell();
  }

  // Posts a form once the server has every draft. Returns whether it did: if not, the page stays.
  async function submit(target, button) {
    if (isLeaving) return false;
    isLeaving = true;
    const isSaved = await exchange();
    if (isSaved) {
      const choice = Object.assign(document.createElement("input"), { type: "hidden", name: button?.name ?? "", value: button?.value ?? "" });
      target.append(choice);
      target.submit();
      choice.remove();
      setTimeout(() => { isLeaving = false; }, 3000); // in case the browser is told to stop
    } else {
      isLeaving = false;
      status.dataset.refused = "yes";
      tell("The server does not answer, so nothing was done");
    }
    return isSaved;
  }

  exchange();
  if (form) {
    const exchangeSoon = debounced(exchange, 200);
    form.addEventListener("draft", () => {
      delete status.dataset.refused;
      tell();
      exchangeSoon();
    });
    for (const type of ["focus", "visibilitychange"]) addEventListener(type, exchange);
    addEventListener("submit", (event) => {
      event.preventDefault();
      submit(event.target, event.submitter);
    });
    // A new problem opens at its statement, though its first box has the keyboard.
    form.querySelector("[data-new] :is(input, textarea)")?.focus({ preventScroll: true });
    const focused = form.querySelector("[autofocus][data-box], [data-box]:focus");
    focused?.setSelectionRange(focused.value.length, focused.value.length);
  }

  if (form?.dataset.ends) {
    // The timer may stop while the computer sleeps. So the server is asked when the clock jumps
    // ahead of it, and the clock is believed only for as long as the server does not answer.
    const jump = () => Math.max(Date.now() + clockOffset - now(), 0);
    const secondsLeft = () => Math.ceil((form.dataset.ends - now() - (isReachable ? 0 : jump())) / 1000);
    const tick = async () => {
      if (isReachable && jump() > 2000) await exchange();
      const left = secondsLeft(), shown = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
      document.querySelector("#clock").textContent = left > 0 ? shown : "Time is up";
      for (const { fields } of drafts.boxes) for (const field of fields) field.disabled = left <= 0;
      if (left > 0 || !isReachable || !await exchange() || secondsLeft() > 0) return;
      if ("hosted" in form.dataset) {
        clearInterval(timer);
        location.replace(location.pathname); // staff may have added time
      } else if (await submit(form)) {
        clearInterval(timer);
      }
    };
    const timer = setInterval(tick, 1000);
    tick();
  }
}
