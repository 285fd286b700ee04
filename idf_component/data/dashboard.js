"use strict";
const PAGE = 20, DIRECTIVE_BYTES = 1500, FACT_BYTES = 1200, TASK_BYTES = 4095;
const READ_SECONDS = 10;
// A write may wait 30 s for a turn, and then call a provider.
const WRITE_SECONDS = 75;
// The device holds four connections, and reading must stay possible.
const WRITES_AT_ONCE = 2;
const POLL_MS = { busy: 1000, idle: 5000 }, SLOW_MS = 2000;
const TEXT_STAYS = "Copies of the text stay in the tool audit and the conversation history.";
const SECRETS = { oaiKey: "OpenAI key", antKey: "Anthropic key", custKey: "custom key",
  mistKey: "Mistral key", tgToken: "Telegram token" };
const HOSTS = { openai: "OpenAI", anthropic: "Anthropic", mistral: "Mistral", custom: "your host" };

// Elements and words

const $ = selector => document.querySelector(selector);
const $$ = selector => [...document.querySelectorAll(selector)];

// Strings become text nodes, so nothing from the device is ever parsed as markup.
function el(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter(Boolean));
  return node;
}
function button(label, action, style = "") {
  const node = Object.assign(el("button", style, label), { type: "button" });
  return Object.assign(node, { onclick: () => act(node, action) });
}
const link = (label, href) => Object.assign(el("a", "", label), { href });
const joined = (parts, between = " · ") => parts.filter(Boolean).join(between);
const item = (text, details, ...controls) => el("li", "", el("div", "text", text),
  el("div", "row", el("small", "", joined(details)), ...controls));

// Leaves what has not changed, so that a poll takes away neither selection nor focus.
function render(selector, nodes) {
  const parent = $(selector), wanted = nodes.filter(Boolean);
  const controls = () => [...parent.querySelectorAll("button, a")];
  const focused = controls().indexOf(document.activeElement);
  wanted.forEach((node, at) => {
    const old = parent.children[at];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  });
  while (parent.children.length > wanted.length) parent.lastChild.remove();
  controls()[focused]?.focus({ preventScroll: true });
}
const list = (selector, nodes, empty) =>
  render(selector, nodes.length ? nodes : [el("li", "", el("small", "", empty))]);
const tiles = (selector, values) => render(selector, Object.entries(values).map(
  ([name, value]) => el("div", "", el("dt", "", name), el("dd", "", `${value}`))));
function write(selector, text) {
  if ($(selector).textContent !== (text || "")) $(selector).textContent = text || "";
}
function badge(form, text, style = "") {
  Object.assign($(`${form} .badge`), { textContent: text, className: `badge ${style}` });
}

const size = bytes => bytes < 1024 ? `${bytes} B`
  : bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const when = time => time.replace("T", " ").replace("Z", " UTC");
const sentence = text => /[.!?]$/.test(text) ? text : `${text}.`;
const bytesOf = text => new Blob([text]).size;
const note = text => write("#note", text);
const queryOf = values => new URLSearchParams(Object.entries(values).filter(([, value]) => value));

// Requests

async function request(path, { seconds = READ_SECONDS, signal, as = "json", ...options } = {}) {
  const token = sessionStorage.token, timeout = AbortSignal.timeout(seconds * 1000);
  const headers = { "X-Nimbus-Token": token, "Content-Type": "application/json" };
  let answer, content;
  try {
    answer = await fetch(path, { ...options, headers, cache: "no-store",
      signal: AbortSignal.any([timeout, signal].filter(Boolean)) });
    content = answer.ok ? await answer[as]() : await answer.json().catch(() => ({}));
  } catch {
    throw Error(joined([
      timeout.aborted ? `The device did not answer within ${seconds} s.` : "The device does not answer.",
      options.method && "It may have acted all the same, so check before you try again."], " "));
  }
  signal?.throwIfAborted();
  if (token !== sessionStorage.token) throw Error("You have signed out.");
  if (answer.ok) return content;
  if (answer.status === 401) lock();
  const { error = answer.statusText } = content;
  const hint = error === "busy" ? ". A turn is running, and nothing was changed. Try again." : "";
  throw Object.assign(Error(`Error ${answer.status}: ${error}${hint}`), { status: answer.status });
}
const get = (path, values = {}, options) => request(`/api/${path}?${queryOf(values)}`, options);
const nullIfMissing = error => { if (error.status !== 404) throw error; return null; };

let writes = 0;
async function send(path, body, method = "POST") {
  if (writes >= WRITES_AT_ONCE) throw Error("Earlier changes still wait for the device. Try again.");
  ++writes;
  return request(`/api/${path}`, { method, body: JSON.stringify(body), seconds: WRITE_SECONDS })
    .finally(() => --writes);
}

// Actions and panels report apart: a panel that cannot be read is no failure of the action before.

let awaited = 0, slowTimer;
async function whileBusy(work) {
  if (!awaited++) slowTimer = setTimeout(() => { $("#waiting").hidden = false; }, SLOW_MS);
  document.body.ariaBusy = true;
  try {
    return await work();
  } finally {
    if (!--awaited) {
      clearTimeout(slowTimer);
      $("#waiting").hidden = true;
      document.body.ariaBusy = false;
    }
  }
}
function clearMessages() { note(""); write("#error", ""); }

// Only the control itself waits; the rest of the page stays usable.
async function act(control, action) {
  if (control.ariaBusy) return;
  control.ariaBusy = true;
  clearMessages();
  await whileBusy(action).catch(error => write("#error", error.message));
  control.ariaBusy = null;
}

let view = { panel: "", values: {} }, loading = new AbortController(), pollTimer;
function stopLoading() { loading.abort(); clearTimeout(pollTimer); }

// Drops the load before, so that an old answer never covers a newer one. Says whether it worked.
async function load({ isPoll = false } = {}) {
  stopLoading();
  if ($("main").hidden) return false;
  const { signal } = loading = new AbortController();
  const read = (path, values, options) => get(path, values, { ...options, signal });
  const draw = () => panels[view.panel]({ read, signal, isPoll, values: view.values });
  let delay, problem;
  try {
    delay = await (isPoll ? draw() : whileBusy(draw));
  } catch (error) {
    problem = error.message;
    // A search is not repeated unasked, because each one is paid for.
    delay = !["facts", "history"].includes(view.panel) && POLL_MS.idle;
  }
  if (signal.aborted) return false;
  $("#unread").hidden = !problem;
  write("#unread span", problem && `This panel could not be read, and may be out of date. ${problem}`);
  if (delay) pollLater(delay, !problem || isPoll);
  return !problem;
}
function pollLater(delay, isPoll) {
  pollTimer = setTimeout(() => document.hidden ? pollLater(delay, isPoll) : load({ isPoll }), delay);
}

// Asks the question if there is one, posts, says what happened, and reads the panel afresh.
async function change(path, body, outcome, question) {
  if (question && !confirm(question)) return;
  const answer = await send(path, body);
  note(outcome.call ? outcome(answer) : outcome);
  await load();
}

// Forms. A field whose value differs from `stored` is a draft, and nothing but its user changes it.

const fieldsOf = form => [...form.querySelectorAll("[name]")];
const isDraft = field => field.value !== field.stored;
function fill(form, values) {
  for (const field of fieldsOf($(form))) {
    const value = values[field.name] ?? "", text = `${typeof value === "boolean" ? +value : value}`;
    if (!isDraft(field) && field.value !== text) field.value = text;
    field.stored = text;
  }
}
function reset(form) {
  form.reset();
  for (const field of fieldsOf(form)) field.stored = field.value;
}
// What was sent is no longer a draft, unless it has been edited since.
function markSent(form, sent) {
  for (const field of fieldsOf(form).filter(({ name }) => name in sent)) {
    field.stored = sent[field.name];
    if (field.type === "password") empty(field, field.stored);
  }
}
function empty(field, sent) {
  if (field.value === sent) field.value = "";
  field.stored = "";
}

async function save(form, path = "orch", method = "POST") {
  const drafts = fieldsOf(form).filter(isDraft);
  if (!drafts.length) return note("Nothing to save.");
  const sent = Object.fromEntries(drafts.map(({ name, value }) => [name, value]));
  // A pasted key often brings a space with it, and spaces alone must not remove one.
  const body = Object.fromEntries(drafts.map(({ name, value }) => [name, value.trim()]));
  if (Object.keys(SECRETS).some(name => body[name] === "")) throw Error("A key cannot be blank.");
  const { cut } = await send(path, body, method);
  markSent(form, sent);
  note(cut?.length ? `Saved, but cut to ${DIRECTIVE_BYTES} bytes.` : "Saved.");
  if (!await load() || !form.offsetParent) return;
  const differs = ({ name, type, stored }) => type === "number"
    ? Math.abs(stored - body[name]) > 1e-6 : stored !== body[name];
  const adjusted = drafts.filter(field => !["password", "textarea"].includes(field.type) && differs(field))
    .map(field => `${field.stored || "nothing"} for “${field.labels[0].firstChild.data}”`);
  if (adjusted.length) note(`Saved, but the device uses ${adjusted.join(" and ")}.`);
}

function showSecrets(form, areSet) {
  for (const [name, isSet] of Object.entries(areSet))
    $(`[name=${name}]`).placeholder = isSet ? "set; type to replace" : "not set";
  render(`${form} .removals`, Object.keys(areSet).filter(name => areSet[name]).map(name =>
    button(`Remove ${SECRETS[name]}`, () => change("orch", { [`clr_${name}`]: 1 },
      `Removed the ${SECRETS[name]}.`, `Remove the ${SECRETS[name]} from the device?`), "bad")));
}

const hasProvider = async signal => (await request("/health", { signal })).status === "healthy";

function showProviders({ providers: { openai, anthropic, mistral, custom }, cust, orchHost }, isReady) {
  fill("#providers", { oaiModel: openai.model, antModel: anthropic.model, custModel: custom.model,
    custBase: cust.base });
  showSecrets("#providers", { oaiKey: openai.hasKey, antKey: anthropic.hasKey, custKey: custom.hasKey,
    mistKey: mistral.hasKey });
  badge("#providers", isReady ? `Uses ${HOSTS[orchHost]}` : "Needed", isReady ? "good" : "warning");
  write("#providers p.warning", joined([
    !cust.base !== !custom.model && "A custom host needs both a URL and a model.",
    custom.hasKey && cust.base.startsWith("http://") && "The custom key is not sent over plain HTTP.",
    !isReady && (openai.hasKey || anthropic.hasKey || cust.base && custom.model)
      && "The provider order in Settings names no provider that is set up.",
  ], " "));
}

function showTelegram({ hasTg, tgAllow }) {
  fill("#telegram", { tgAllow });
  showSecrets("#telegram", { tgToken: hasTg });
  if (!hasTg) badge("#telegram", "Off");
  else badge("#telegram", tgAllow ? "Set" : "Admits nobody", tgAllow ? "good" : "warning");
}

function countDirective() {
  const bytes = bytesOf($("#directive textarea").value), isOver = bytes > DIRECTIVE_BYTES;
  write("#counter", `${bytes} of ${DIRECTIVE_BYTES} bytes${isOver ? ". The rest will be cut." : ""}`);
  $("#counter").className = isOver ? "bad" : "";
}
function showDirective({ directive, directiveIsDefault }) {
  fill("#directive", { sysPrompt: directive });
  countDirective();
  $("#revert").disabled = directiveIsDefault;
  badge("#directive", directiveIsDefault ? "Default" : "Yours", directiveIsDefault ? "" : "good");
}

function showTuning(settings) {
  fill("#tuning", settings);
  badge("#tuning", settings.cortexOn ? "On" : "Off", settings.cortexOn ? "good" : "");
}

const reembedding = ({ done, total, problem }) => joined([`Embedding again: ${done} of ${total} facts.`,
  problem && `It is held up, and will try again. Cause: ${sentence(problem)}`], " ");

// Only OpenAI is told a size, and only a custom host has no default model.
function fitEmbeddingFields() {
  const { provider, model, dims } = $("#embed").elements;
  dims.disabled = provider.value !== "openai";
  model.required = provider.value === "custom";
  model.placeholder = model.required ? "required" : "the provider's default";
}
async function showEmbedding(read) {
  const config = await read("mem/embedcfg"), { embedAvailable } = await read("mem/stats");
  const { running, done, total } = config.reembed;
  fill("#embed", config);
  fitEmbeddingFields();
  badge("#embed", embedAvailable ? `Uses ${HOSTS[config.provider]}` : "No provider",
    embedAvailable ? "good" : "warning");
  write("#reembed", running ? reembedding(config.reembed)
    : `${count(config.vectors, "vector")} from ${config.model}, ${config.dims} dimensions.`);
  Object.assign($("progress"), { hidden: !running, max: total || 1, value: done });
  return running && POLL_MS.busy;
}

// Facts and history

async function factPage(name, page, values, controls) {
  const first = Math.max(0, parseInt(values.offset) || 0), last = first + page.entries.length;
  const at = offset => address(name, { ...values, offset: Math.max(0, offset) });
  if (first && first === last) {
    return go(at(Math.min(first - PAGE, Math.floor((page.total - 1) / PAGE) * PAGE)), "replaceState");
  }
  list(`#${name} ul`, page.entries.map(fact => item(fact.content, [
    fact.id, fact.type !== "fact" && fact.type, "distance" in fact && `distance ${fact.distance.toFixed(2)}`,
    `importance ${fact.importance.toFixed(2)}`, fact.permanent && "pinned", fact.creator && "yours",
    !fact.permanent && !fact.creator && fact.ttlHours >= 0 && `lifetime ${fact.ttlHours} h`,
    fact.source, fact.space && `space ${fact.space}`,
    fact.tsHours && new Date(fact.tsHours * 3600e3).toISOString().slice(0, 10),
  ], ...controls(fact))), values.query ? "No fact matches." : "No facts.");
  render(`#${name} .pager`, [last && el("small", "", `${first + 1} to ${last} of ${page.total}`),
    first && link("Previous", at(first - PAGE)), last < page.total && link("Next", at(first + PAGE))]);
}

const hasMoreText = row => row.blob.endsWith(".txt");
const fullText = row => get("mem/blob", { path: row.blob }, { as: "text" });
// Falls back on the start of the text, and says so.
const wholeText = row => hasMoreText(row)
  ? fullText(row).catch(() => `${row.text}\n(The rest could not be read.)`) : row.text;

async function saveRecording(path) {
  const url = URL.createObjectURL(await get("mem/blob", { path }, { as: "blob" }));
  Object.assign(link("", url), { download: path.split("/").pop() }).click();
  URL.revokeObjectURL(url);
}

function historyRow(row) {
  const more = hasMoreText(row) ? button("Full text", async () => {
    node.firstChild.textContent = await fullText(row);
    more.remove();
  }) : row.blob && button("Save recording", () => saveRecording(row.blob));
  const node = item(row.text, [when(row.time) || "time unknown", row.role,
    row.kind === "log" && "tool audit", row.session, row.tags], more);
  return node;
}

let olderHistory;
async function appendHistory(read, values, before) {
  const page = await read("mem/episodic", { ...values, limit: PAGE, before });
  $("#history ul").append(...page.messages.map(historyRow));
  write("#searched", joined([`${count($$("#history li").length, "row")}.`,
    page.searchedTo && `Searched back to ${when(page.searchedTo)}.`,
    page.unreadable && "Part of the history could not be read.",
    page.olderExists ? "Older rows are not searched yet." : "There is nothing older."], " "));
  $("#older").hidden = !page.olderExists;
  olderHistory = () => appendHistory(read, values, page.nextBefore);
}

const results = new Map();
async function jobRow(read, { tag, name, title, state, backend, model }) {
  if (["done", "error"].includes(state) && !results.has(tag)) {
    const { messages } = await read("sessions", { id: tag, limit: 1 });
    results.set(tag, messages[0]?.role === "assistant" && await wholeText(messages[0]));
  }
  const row = item(title, [tag, name !== tag && name, state, joined([backend, model], "/")],
    link("Transcript", address("history", { session: tag })),
    ["queued", "running"].includes(state) && button("Stop",
      () => change("sessions", { op: "terminate", id: tag }, ({ msg }) => sentence(msg)), "bad"));
  if (results.get(tag)) row.firstChild.after(el("div", "text result", results.get(tag)));
  return row;
}

async function showSkills(read) {
  const found = await read("skills/list").catch(nullIfMissing), rows = [];
  for (const { id } of found?.skills ?? []) {
    const { md, approved, created_by } = await read("skills/get", { id });
    rows.push(item(md, [id, `by the ${created_by}`, approved ? "approved" : "awaits your approval"],
      !approved && button("Approve", () => change("skills/approve", { id, md }, "Approved.")),
      button("Delete", () => change("skills/delete", { id }, "Deleted.", `Delete the skill ${id}?`), "bad")));
  }
  list("#skills", rows, found ? "None." : "Skills need a card.");
}

// The chat. The history has the turns, but notices and sub-agents' reports come only from
// GET /api/chat, which gives each reply once and runs them together.

const newChat = () => ({ newestId: null, cursor: "", sent: [], unmatched: [], reading: Promise.resolve() });
let chat = newChat();
const chatPage = before => get("mem/episodic", { session: "web", kind: "message", limit: PAGE, before });
const bubble = (role, text, ...details) => Object.assign(item(text, details), { className: role });
const rowBubble = row => bubble(row.role, row.text, when(row.time),
  row.blob && !hasMoreText(row) && "voice note");

async function oldestFirst(rows) {
  for (const row of rows) row.text = await wholeText(row);
  return rows.reverse();
}
function appendBubble(node) {
  const log = $("#chat ul"), isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  log.append(node);
  if (isAtEnd || node.className === "user") log.scrollTop = log.scrollHeight;
}
function noteEarlier({ olderExists, nextBefore }) {
  chat.cursor = nextBefore;
  $("#earlier").hidden = !olderExists;
}

// Returns the texts of the replies that it added.
async function appendNewRows() {
  let page = await chatPage();
  const isFirst = chat.newestId === null, isNew = row => isFirst || row.id > chat.newestId;
  const rows = page.messages.filter(isNew), replies = [];
  if (isFirst) noteEarlier(page);
  while (!isFirst && page.olderExists && page.messages.length === PAGE && page.messages.every(isNew)) {
    page = await chatPage(page.nextBefore);
    rows.push(...page.messages.filter(isNew));
  }
  chat.newestId = rows[0]?.id ?? chat.newestId ?? -1;
  for (const row of await oldestFirst(rows)) {
    const at = row.role === "user" ? chat.sent.indexOf(row.text.trim()) : -1;
    if (at < 0) appendBubble(rowBubble(row));
    else chat.sent.splice(at, 1);
    if (row.role !== "user") replies.push(row.text);
  }
  return replies;
}

async function readChat(isPoll) {
  const { reply, pending } = await get("chat");
  let rest = `\n\n${reply}\n\n`, stored = [];
  try {
    if (reply || !isPoll || pending !== chat.isPending) stored = await appendNewRows();
    chat.isPending = pending;
  } finally {
    const takeOut = text => rest !== (rest = rest.replace(`\n\n${text}\n\n`, "\n\n"));
    // A reply is stored before it is sent, so it may follow its row by one poll.
    chat.unmatched.forEach(takeOut);
    chat.unmatched = stored.filter(text => !takeOut(text));
    if (rest.trim()) appendBubble(bubble("assistant", rest.trim(), "from the device"));
  }
  write("#chat-status", pending ? "Nimbus is working on it…" : !$("#chat li") && "No messages yet.");
  return pending ? POLL_MS.busy : POLL_MS.idle;
}
// In order and never aborted, because a reply that is dropped cannot be read again.
function inChatOrder(step) {
  const done = chat.reading.then(step);
  chat.reading = done.catch(() => {});
  return done;
}

// Each panel draws itself, and may return the milliseconds until it should be read again.

const panels = {
  async overview({ read, signal }) {
    const state = await read("state"), stats = await read("mem/stats");
    write("#warnings", joined([
      !await hasProvider(signal) && "No provider is set up, so the device cannot answer. See Set-up.",
      stats.sdLost && "The card was lost while the device ran.",
      (stats.flashFull || state.memFlashFull) && "The flash is full.",
      stats.store === "ram" && "Facts are in RAM only, and a restart loses them.",
      !stats.embedAvailable && "Embedding is unavailable, so facts cannot be added or searched.",
    ], "\n"));
    tiles("#stats", {
      Facts: `${stats.vectors} of ${stats.maxVectors}`, Archived: stats.archived,
      Goals: stats.scratchItems, Messages: stats.episodicMsgs + (stats.epiTruncated ? "+" : ""),
      Blobs: `${count(stats.blobFiles, "file")}, ${size(stats.blobBytes)}`,
      Database: size(stats.dbBytes), "Stored in": stats.store,
      Embedding: `${stats.embed.model}, ${stats.embed.dims}`,
    });
    const minutes = Math.floor(state.uptime / 60e3);
    tiles("#state", {
      Firmware: state.fw, Uptime: `${Math.floor(minutes / 60)} h ${minutes % 60} min`,
      Clock: state.clock.synced ? when(state.clock.now.replace(/:\d\dZ/, "Z")) : "not set",
      Card: state.sdLost ? "lost" : state.memSd ? "present" : "none", "Free heap": size(state.heap),
      "Lowest heap": size(state.heapMin), "Free PSRAM": size(state.psramFree),
      Screen: state.device.screen || "not set",
    });
    return POLL_MS.idle;
  },
  chat: ({ isPoll }) => inChatOrder(() => readChat(isPoll)),
  async facts({ read, signal, values }) {
    const { query, offset } = values;
    fill("#search", values);
    write("#unsearched", "");
    const page = await read("mem/vector", { query, offset, limit: PAGE },
      { seconds: query ? WRITE_SECONDS : READ_SECONDS }).catch(error => {
      // The old rows would pass for the results, or show a fact that is deleted.
      if (!signal.aborted) for (const part of ["ul", ".pager"]) render(`#facts ${part}`, []);
      throw error;
    });
    await factPage("facts", page, values, ({ id, permanent, content }) => [
      button(permanent ? "Unpin" : "Pin", () => change("mem/vector",
        { op: permanent ? "temporary" : "permanent", id }, permanent ? "Unpinned." : "Pinned.")),
      button("Delete", () => change("mem/vector", { op: "delete", id }, `Deleted. ${TEXT_STAYS}`,
        `Delete this fact?\n\n${content}`), "bad"),
    ]);
    if (!page.unsearched) return;
    const gap = `The search left out ${count(page.unsearched, "fact")} with no new vector yet.`;
    write("#unsearched", gap);
    const { reembed } = await read("mem/embedcfg");
    write("#unsearched", `${gap} ${reembed.running ? reembedding(reembed) : "Search again."}`);
  },
  async archive({ read, values }) {
    const page = await read("mem/archive", { offset: values.offset, limit: PAGE }).catch(nullIfMissing);
    if (!page) return list("#archive ul", [], "The archive needs a card.");
    await factPage("archive", page, values,
      ({ id }) => [button("Restore", () => change("mem/archive", { id }, "Restored."))]);
  },
  async history({ read, values }) {
    fill("#filter", values);
    render("#history ul", []);
    write("#searched", "");
    $("#older").hidden = true;
    await appendHistory(read, values);
  },
  async sessions({ read }) {
    list("#sessions ul", (await read("sessions")).sessions.map(({ id, channel, messages, last }) =>
      item(id, [channel, count(messages, "message"), when(last)],
        link("Transcript", address("history", { session: id })))), "No sessions.");
    return POLL_MS.idle;
  },
  async agents({ read, isPoll }) {
    if (!isPoll) results.clear();
    const { jobs } = await read("orch"), rows = [];
    for (const job of jobs) rows.unshift(await jobRow(read, job));
    list("#jobs", rows, "None.");
    // A skill must not change under the eyes of the person who is about to approve it.
    if (!isPoll) await showSkills(read);
    return jobs.some(({ state }) => ["queued", "running"].includes(state)) ? POLL_MS.busy : POLL_MS.idle;
  },
  async cortex({ read }) {
    const { settings, bulletin, lastBulletin, breakers, warnings, signals } = await read("cortex");
    showTuning(settings);
    write("#bulletin", bulletin || "None.");
    write("#outcome", !settings.cortexOn ? "The cortex is off." : {
      due: "A new one is due.", empty: "There are no facts yet.", provider_failed: "The last attempt failed.",
    }[lastBulletin]);
    $("#refresh").disabled = !settings.cortexOn;
    list("#trouble", [
      ...breakers.map(({ component, problem, failures, open }) =>
        item(`${component}: ${problem}`, [count(failures, "failure"), open && "switched off"],
          open && button("Try again", () => change("cortex", { op: "reset" }, "Switched on.")))),
      ...warnings.map(id => item(`The chat ${id} is near its context limit.`, [])),
    ], "None.");
    list("#signals", signals.map(({ kind, subject, uptime }) =>
      item(joined([kind, subject], " "), [`${Math.floor(uptime / 1000)} s after the start`])), "None.");
    return settings.cortexOn && lastBulletin === "due" ? POLL_MS.busy : POLL_MS.idle;
  },
  async prompt({ read }) {
    const { preview, bytes, budget, tokens, omitted, sections } = await read("mem/working");
    write("#prompt p", joined([
      preview ? "No turn has run since the last restart. This preview takes" : "The last prompt took",
      `${bytes} of ${budget} bytes, about ${tokens} tokens.`,
      omitted.length && `Left out: ${omitted.join(", ")}.`], " "));
    render("#prompt div", sections.map(part => el("details", "",
      el("summary", "", `${part.name} `, el("small", "", `${part.bytes} bytes · ${part.tokens} tokens`)),
      el("pre", "", part.text))));
  },
  async mind({ read }) {
    const orch = await read("orch"), pad = await read("mem/scratchpad");
    showDirective(orch);
    write("#running", orch.mem || "Empty.");
    const tiers = ["short", "mid", "long"].filter(tier => pad[tier].length).map(tier =>
      item(pad[tier].join("\n"), [`${tier} term`], button(`Clear ${tier}`, () => change("mem/scratchpad",
        { action: "clear", tier }, `Cleared. ${TEXT_STAYS}`, `Clear the ${tier}-term goals?`), "bad")));
    list("#mind ul", pad.active ? [item(pad.active, ["active"]), ...tiers] : tiers, "No goals.");
  },
  async settings({ read, signal, isPoll }) {
    if (!isPoll) {
      const orch = await read("orch");
      showProviders(orch, await hasProvider(signal));
      showTelegram(orch);
      fill("#behaviour", orch);
      fill("#config", await read("mem/config"));
    }
    return showEmbedding(read);
  },
  async setup({ read, signal, isPoll }) {
    if (!isPoll) {
      const orch = await read("orch");
      showProviders(orch, await hasProvider(signal));
      showDirective(orch);
      showTelegram(orch);
      showTuning((await read("cortex")).settings);
    }
    return showEmbedding(read);
  },
};

// The address holds the panel with its search and page, so that Reload and Back work.

const titleOf = panel => panel === "setup" ? "Set-up" : panel[0].toUpperCase() + panel.slice(1);
const address = (panel, values) => joined([`#${panel}`, `${queryOf(values)}`], "?");

function go(hash, how = "pushState") {
  if (hash !== location.hash) history[how](null, "", hash);
  return route();
}
function route() {
  const [name, query] = location.hash.slice(1).split("?");
  const panel = Object.hasOwn(panels, name) ? name : "overview";
  if (panel !== view.panel) {
    $("#unread").hidden = true;
    scrollTo(0, 0);
  }
  view = { panel, values: Object.fromEntries(new URLSearchParams(query)) };
  for (const section of $$("section")) section.hidden = section.id !== panel;
  for (const tab of $$("nav a")) tab.ariaCurrent = tab.hash === `#${panel}`;
  for (const slot of $$(`#${panel} [data-form]`)) {
    if (!slot.firstChild) slot.append($(`#${slot.dataset.form}`));
  }
  write("#title", titleOf(panel));
  document.title = `${titleOf(panel)} · Nimbus`;
  return load();
}

function showSignedIn(isSignedIn) {
  $("#login").hidden = isSignedIn;
  $("main").hidden = $("#logout").hidden = !isSignedIn;
}

async function signIn(token) {
  showSignedIn(false);
  if (!/^[!-~]+$/.test(token)) throw Error("That is not a token.");
  sessionStorage.token = token;
  const isReady = await hasProvider();
  reset($("#login"));
  showSignedIn(true);
  await go(location.hash || (isReady ? "#overview" : "#setup"), "replaceState");
}

// Drafts stay, because the device may have refused the token in the middle of an edit.
function lock() {
  sessionStorage.removeItem("token");
  stopLoading();
  chat = newChat();
  results.clear();
  for (const node of $$("ul, dl, [data-output]")) node.replaceChildren();
  showSignedIn(false);
}

function start() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given !== null) history.replaceState(null, "", location.pathname);
  clearMessages();
  if (!given && !$("main").hidden) return route();
  const token = given || sessionStorage.token;
  return token ? act($("#login"), () => signIn(token)) : showSignedIn(false);
}

// What the controls do. A form that is not named here saves its settings.

const forms = {
  login: (form, { token }) => signIn(token.trim()),
  async say(form, { text }) {
    const field = form.elements.text;
    if (!text.trim()) throw Error("The message is blank.");
    field.value = "";
    await inChatOrder(async () => {
      await request("/api/chat", { method: "POST", body: JSON.stringify({ text }) });
      chat.sent.push(text.trim());
      appendBubble(bubble("user", text));
    }).catch(error => {
      field.value = joined([text, field.value], "\n");
      throw error;
    });
    load();
  },
  search(form, values) {
    markSent(form, values);
    go(address("facts", { query: values.query.trim() }));
  },
  filter(form, values) {
    markSent(form, values);
    go(address("history", values));
  },
  async add(form, { content }) {
    if (!content.trim()) throw Error("The fact is blank, so nothing was stored.");
    await change("mem/vector", { op: "add", content }, ({ id, duplicate, cut }) => {
      if (duplicate) return `Not added: ${id} already says nearly the same.`;
      if (cut) return `Stored as ${id}, but cut to ${FACT_BYTES} bytes. The whole text is still in the field.`;
      empty(form.elements.content, content);
      return `Stored as ${id}.`;
    });
  },
  async spawn(form, { task }) {
    if (bytesOf(task.trim()) > TASK_BYTES) throw Error(`A task may have at most ${TASK_BYTES} bytes.`);
    await change("sessions", { task }, ({ msg }) => {
      empty(form.elements.task, task);
      return sentence(msg);
    });
  },
  config: form => save(form, "mem/config", "PUT"),
  async embed(form, values) {
    if (!fieldsOf(form).some(isDraft)) return note("Nothing to save.");
    const before = await get("mem/embedcfg"), { total } = before.reembed;
    if (total && !confirm(`Wipe ${count(total, "vector")} and embed again? Your provider bills you for it.`))
      return;
    const after = await send("mem/embedcfg", { ...values, model: values.model.trim(), reset: +(total > 0) });
    markSent(form, { dims: form.elements.dims.value, ...values });
    const isSame = ["provider", "model", "dims"].every(name => before[name] === after[name]);
    note(isSame ? "Nothing changed." : `Embedding changed to ${after.model}, ${after.dims} dimensions.`);
    if (await load() && !isSame && $("#embed .badge.warning"))
      note("Saved, but not tried, because its provider is not set up.");
  },
};

const clicks = {
  logout() {
    lock();
    $$("form").forEach(reset);
    history.replaceState(null, "", location.pathname);
  },
  retry: () => load(),
  older() {
    const { signal } = loading;
    return olderHistory().catch(error => { if (!signal.aborted) throw error; });
  },
  async earlier() {
    const page = await chatPage(chat.cursor), rows = await oldestFirst(page.messages);
    $("#chat ul").prepend(...rows.map(rowBubble));
    $("#chat ul").scrollTop = 0;
    noteEarlier(page);
  },
  revert() {
    const sysPrompt = $("#directive textarea").value;
    return change("orch", { clr_sysPrompt: 1 }, () => {
      markSent($("#directive"), { sysPrompt });
      return "Reverted.";
    }, "Replace your directive with the default?");
  },
  refresh: () => change("cortex", { op: "refresh" }, "Asked for a new bulletin."),
  forget: () => change("orch", { clearMem: 1 }, "Cleared. The conversation history stays.",
    "Clear the running memory?"),
  wipe: () => change("mem/scratchpad", { action: "clear" }, `Cleared. ${TEXT_STAYS}`,
    "Clear the whole scratchpad?"),
};

for (const [id, action] of Object.entries(clicks))
  $(`#${id}`).onclick = ({ target }) => act(target, action);
for (const form of $$("form")) {
  reset(form);
  form.onsubmit = event => {
    event.preventDefault();
    const values = Object.fromEntries(fieldsOf(form).filter(field => !field.disabled)
      .map(({ name, value }) => [name, value]));
    act(form, () => forms[form.id] ? forms[form.id](form, values) : save(form));
  };
}
$("nav").append(...Object.keys(panels).map(panel => link(titleOf(panel), `#${panel}`)));
for (const [op, label, question] of [
  ["dedupe", "Remove duplicates", "Delete the less important of each pair of near-identical facts?"],
  ["flushnp", "Delete unpinned", "Delete every fact that is not pinned, archived ones too?"],
  ["flush", "Delete all", "Delete EVERY fact, pinned and archived ones too?"],
]) $("#bulk").append(button(label, () => change("mem/vector", { op, confirm: "DELETE" },
  ({ affected }) => joined([`Removed ${count(affected, "fact")}.`, affected && TEXT_STAYS], " "),
  `${question} This cannot be undone.\n\n${TEXT_STAYS}`), "bad"));

$("#directive textarea").oninput = countDirective;
$("#say textarea").onkeydown = event => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("#say").requestSubmit();
};
// One provider's model and size mean nothing to another.
$("#embed select").onchange = ({ target }) => {
  for (const field of $$("#embed input")) field.value = isDraft(target) ? "" : field.stored;
  fitEmbeddingFields();
};
addEventListener("click", event => {
  // The second half of a double click would land on whatever has replaced the button.
  if (event.detail > 1 && event.target.closest("button")) {
    event.preventDefault();
    event.stopPropagation();
  }
  const anchor = event.target.closest("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  clearMessages();
  go(anchor.hash);
}, { capture: true });
// A note has been read once its reader types again; an error stays while it is being mended.
addEventListener("input", () => note(""));
onpopstate = start;
start();
