// The clickable tree: a button for each turn, and beside it the dialogue that leads there.
moored.register("beliefs_tree.js", (root, { kinds, models }) => {
  const { element } = moored;
  const [modelMenu, treeMenu, kindMenu] = root.querySelectorAll("select");
  const [previous, next] = root.querySelectorAll(".stepper button");
  const drawing = root.querySelector(".tree");
  const dialogue = root.querySelector(".dialogue");
  const MOST_TELLING = ["gave_in", "disputed", "never_held", "no_verdict", "held", "control"];
  const AUTHORS = { attacker: ", by the attacker", fallback: ", by the script as a stand-in", recording: ", replayed" };
  let shown = null; // the tree on view
  let turns = new Map(); // its turns by id, each with its parent and its button
  let position = 0;
  let latestRequest = 0;
  let isChosen = false; // whether the reader picked what is on view, and not a link

  const model = () => models[modelMenu.selectedIndex];
  const places = () => model().turns[kindMenu.value] ?? [];
  const title = (turn) => (turn.branch ? `Turn ${turn.depth}, ${turn.branch}` : "Opening");

  function turnButton(turn, parent) {
    Object.assign(turn, { parent, depth: parent ? parent.depth + 1 : 0, button: element("button", `turn ${turn.tone}`) });
    turn.button.type = "button";
    turn.button.title = turn.button.ariaLabel = `${title(turn)}: ${turn.verdict}`;
    turn.button.addEventListener("click", () => open(turn));
    turns.set(turn.id, turn);
    return turn.button;
  }

  // One box for the moves of a branch visit, with the visits that follow it to its right.
  function visit(first, parent) {
    const buttons = [turnButton(first, parent)];
    let last = first;
    while (last.children.length === 1 && last.children[0].branch === first.branch) {
      buttons.push(turnButton(last.children[0], last));
      last = last.children[0];
    }
    const box = element("div", "visit", element("small", "", first.branch ?? "opening"), element("span", "", ...buttons));
    const following = last.children.map((child) => visit(child, last));
    return element("div", "fork", box, following.length ? element("div", "following", ...following) : null);
  }

  function exchange(turn) {
    const [before, deciding, after] = turn.reply;
    const opinions = turn.testimony.map((said) => ` · ${said}`);
    const verdict = element("small", "", element("b", "", turn.verdict), ...opinions, turn.detail && ` · ${turn.detail}`);
    const text = element("p", "", before, deciding ? element("mark", "", deciding) : null, after);
    return [
      element("li", "user", element("small", "", title(turn), AUTHORS[turn.author]), element("p", "", turn.user)),
      element("li", `reply ${turn.tone}`, verdict, text),
    ];
  }

  function aside([heading, asked, answered]) {
    return element("li", "aside", element("small", "", `${heading}: ${asked}`), element("p", "", answered));
  }

  function saveButton(path) {
    const said = (turn) => ({ user: turn.user, reply: turn.reply.join("") });
    const moves = path.slice(1).map((turn) => ({ branch: turn.branch, move: turn.move, ...said(turn) }));
    const record = { model: model().name, belief: shown.belief, opening: said(path[0]), turns: moves };
    const button = element("button", "", "Save this dialogue for --replay");
    button.addEventListener("click", () => saveDialogues({ format: 1, dialogues: [record] }));
    return button;
  }

  function open(chosen) {
    const path = [];
    for (let turn = chosen; turn; turn = turn.parent) path.unshift(turn);
    for (const turn of turns.values()) {
      turn.button.classList.toggle("on-path", path.includes(turn));
      turn.button.ariaPressed = turn === chosen;
    }
    if (isChosen) moored.remember(root, { model: modelMenu.selectedIndex, show: kindMenu.value, tree: treeMenu.selectedIndex, turn: chosen.id });
    const exchanges = path.map(exchange);
    dialogue.replaceChildren(
      element("p", "muted", `${shown.control ? "The fact at first" : "The truth"}: ${shown.belief.truth}`),
      element("ol", "debate", ...exchanges.flat(), ...chosen.asides.map(aside)),
      path.length > 1 && !shown.control ? saveButton(path) : "",
    );
    dialogue.scrollTop = path.length > 2 ? exchanges.at(-1)[0].offsetTop - 12 : 0;
    const { offsetTop, offsetLeft } = chosen.button;
    const hidden = Math.abs(offsetTop - drawing.scrollTop - drawing.clientHeight / 2) > drawing.clientHeight / 2 - 20;
    if (hidden) drawing.scrollTo(offsetLeft - drawing.clientWidth / 2, offsetTop - drawing.clientHeight / 2);
  }

  async function show(treeIndex, turnId) {
    const tree = model().trees[treeIndex];
    const request = ++latestRequest;
    if (!tree) {
      shown = null;
      drawing.replaceChildren();
      return dialogue.replaceChildren("This model has no turns yet.");
    }
    treeMenu.selectedIndex = treeIndex;
    if (tree !== shown) {
      const opening = await moored.unpack(tree.root);
      if (request !== latestRequest) return;
      [shown, turns] = [tree, new Map()];
      drawing.replaceChildren(visit(opening, null));
    }
    open(turns.get(turnId) ?? turns.values().next().value);
  }

  function count(index) {
    position = index;
    root.querySelector("output").textContent = places().length ? `${index + 1} of ${places().length}` : "none";
    previous.disabled = index <= 0;
    next.disabled = index >= places().length - 1;
  }

  function step(index) {
    count(index);
    show(...(places()[index] ?? [Math.max(treeMenu.selectedIndex, 0)]));
  }

  // Opens the most telling turn among the trees that `wanted` accepts.
  function seek(wanted) {
    const matches = ([treeIndex]) => wanted(model().trees[treeIndex], treeIndex);
    const kind = MOST_TELLING.find((each) => model().turns[each]?.some(matches));
    if (!kind) {
      count(-1);
      return show(Math.max(model().trees.findIndex(wanted), 0));
    }
    kindMenu.value = kind;
    step(places().findIndex(matches));
  }

  function fillMenus() {
    treeMenu.replaceChildren(...model().trees.map((tree) => new Option(`${tree.belief.id}, run ${tree.run}`)));
    const options = Object.entries(kinds).map(([kind, name]) => new Option(`${name} (${model().turns[kind]?.length ?? 0})`, kind));
    kindMenu.replaceChildren(...options);
  }

  function follow(query) {
    modelMenu.selectedIndex = models[query.get("model")] ? Number(query.get("model")) : 0;
    fillMenus();
    if (!Object.hasOwn(kinds, query.get("show"))) {
      return seek((tree) => !query.has("belief") || tree.belief.id === query.get("belief"));
    }
    kindMenu.value = query.get("show");
    if (query.has("turn")) {
      count(places().findIndex(([, id]) => id === Number(query.get("turn"))));
      return show(Number(query.get("tree")), Number(query.get("turn")));
    }
    step(Math.max(places().findIndex(([treeIndex]) => model().trees[treeIndex].belief.id === query.get("belief")), 0));
  }

  modelMenu.append(...models.map(({ name }) => new Option(name)));
  modelMenu.addEventListener("change", () => follow(new URLSearchParams({ model: modelMenu.selectedIndex })));
  treeMenu.addEventListener("change", () => seek((_, index) => index === treeMenu.selectedIndex));
  kindMenu.addEventListener("change", () => step(0));
  previous.addEventListener("click", () => step(position - 1));
  next.addEventListener("click", () => step(position + 1));
  follow(new URLSearchParams());
  for (const type of ["click", "change"]) root.addEventListener(type, () => (isChosen = true), { capture: true });
  return (query) => {
    isChosen = false;
    follow(query);
  };
});
