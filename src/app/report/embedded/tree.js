// The page of `proviso explore --html`. A node's children are made when it is first unfolded.

const UNFOLDED_AT_START = 300;
const nodes = data.nodes, items = new Map();
let selected = null;

const leavesBelow = nodes.map(() => 0);
for (const node of [...nodes].reverse()) {
  node.children ??= [];
  leavesBelow[node.id] ||= 1;
  if (node.parent !== null) leavesBelow[node.parent] += leavesBelow[node.id];
}

// The badge already has the message's first word.
const outcomeText = node => (node.message ?? '').replace(new RegExp(`^${node.outcome}(s|:) ?`), '');

function itemOf(node) {
  const isLeaf = !node.children.length;
  const onclick = event => {
    if (!isLeaf && (selected === node || event.target.matches('.twist'))) unfold(node, !isUnfolded(node));
    select(node);
  };
  const item = element('li', {role: 'treeitem', tabindex: -1}, !isLeaf && {'aria-expanded': false}, element(
    'span.node', {onclick}, !isLeaf && element('span.twist'), element('code', node.label),
    node.feasibility === 'unknown' && badge('undecided'),
    node.outcome ? [badge(node.outcome), element('span', outcomeText(node))]
                 : element('span.dim', plural(leavesBelow[node.id], 'leaf', 'leaves'))));
  items.set(node, item);
  return item;
}

const isUnfolded = node => items.get(node).getAttribute('aria-expanded') === 'true';

function unfold(node, open) {
  const item = items.get(node);
  if (!item || !node.children.length) return;
  if (open && item.childElementCount === 1)
    item.append(element('ul', {role: 'group'}, node.children.map(id => itemOf(nodes[id]))));
  item.setAttribute('aria-expanded', open);
  if (item.childElementCount > 1) item.lastChild.hidden = !open;
}

function pathCondition(node) {
  const constraints = [];
  for (let at = node; at; at = nodes[at.parent]) if (at.constraint) constraints.unshift(at.constraint);
  return node.path_condition ?? constraints;
}

function select(node) {
  if (selected) {
    items.get(selected).removeAttribute('aria-selected');
    items.get(selected).tabIndex = -1;
  }
  selected = node;
  const item = items.get(node);
  item.setAttribute('aria-selected', true);
  item.tabIndex = 0;
  item.focus({preventScroll: true});
  item.firstChild.scrollIntoView({block: 'nearest'});
  const formulas = (title, list) => list?.length > 0 && [element('h3', title), list.map(each => element('pre', each))];
  const table = (title, values) => Object.keys(values ?? {}).length > 0 &&
    [element('h3', title), valueTable(Object.entries(values))];
  fill('details', element('h2', node.outcome ? [badge(node.outcome), ' ', outcomeText(node)] : node.label),
       node.parent === null && (data.check ?? []).map(each => element('p', badge(each.verdict), ` ${each.property}`)),
       formulas('Precondition', data.precondition), formulas('Path condition', pathCondition(node)),
       formulas('Result', node.result && [node.result]), table('Final state', node.state),
       table('A sample input', node.inputs), formulas('Test', node.test && [node.test.command]));
  source.show(node.goal ?? (node.line ? node : data));
}

function visibleNodes() {
  const visible = [], waiting = [nodes[0]];
  while (waiting.length) {
    const node = waiting.pop();
    visible.push(node);
    if (isUnfolded(node)) waiting.push(...node.children.map(id => nodes[id]).reverse());
  }
  return visible;
}

byId('tree').addEventListener('keydown', event => {
  const visible = visibleNodes(), index = visible.indexOf(selected), open = isUnfolded(selected);
  const move = node => node && select(node), toggle = () => unfold(selected, !open);
  const action = {
    ArrowDown: () => move(visible[index + 1]), ArrowUp: () => move(visible[index - 1]),
    ArrowRight: open ? () => move(visible[index + 1]) : toggle,
    ArrowLeft: open ? toggle : () => move(nodes[selected.parent]),
    Home: () => move(visible[0]), End: () => move(visible.at(-1)), Enter: toggle, ' ': toggle,
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
byId('unfold').addEventListener('click', () => nodes.forEach(node => unfold(node, true)));
byId('fold').addEventListener('click', () => {
  nodes.forEach(node => unfold(node, false));
  select(nodes[0]);
});

const {leaves, errors, cut, undecided} = data.summary;
byId('summary').append(element('code', data.function), `: ${plural(leaves, 'leaf', 'leaves')}, ` +
                       `${plural(errors, 'error')}, ${cut} cut by a bound, ${undecided} undecided`);
document.title = `proviso: paths of ${data.function}`;
if (nodes.length) {
  byId('tree').append(itemOf(nodes[0]));
  for (const node of items.keys()) if (items.size < UNFOLDED_AT_START) unfold(node, true);
  select(nodes[0]);
}
