// The page of `proviso verify --html`.

const VERDICTS = ['error', 'bug', 'weak', 'unsupported', 'unknown', 'warning', 'blamed', 'note', 'proved'];
const isWorse = (first, second) => VERDICTS.indexOf(first) < VERDICTS.indexOf(second);
const unitsByFile = new Map();
data.units.forEach((unit, index) => {
  unit.address = `#unit-${index}`;
  unit.goals ??= [];
  if (!unitsByFile.has(unit.file)) unitsByFile.set(unit.file, []);
  unitsByFile.get(unit.file).push(unit);
});

// For each "line:file", the worst verdict there, whom it belongs to, and the columns to mark.
const margins = new Map();
function annotate(file, line, level, address) {
  const key = `${line}:${file}`, entry = margins.get(key) ?? {marks: []};
  if (!entry.level || isWorse(level, entry.level)) Object.assign(entry, {level, address});
  margins.set(key, entry);
  return entry;
}

function annotateFinding(finding, address) {
  const last = finding.end_line || finding.line;
  for (let line = finding.line; line <= last; line++) {
    annotate(finding.file, line, finding.level, address).marks.push(
      [line === finding.line ? finding.column : 1, line === last ? finding.end_column : Infinity]);
  }
  for (const blame of finding.blame ?? []) annotate(blame.file, blame.line, 'blamed', address);
}

for (const unit of data.units) {
  for (const place of [unit, ...unit.goals]) annotate(place.file, place.line, place.verdict, unit.address);
  for (const finding of unit.findings) annotateFinding(finding, unit.address);
}
for (const diagnostic of data.diagnostics) annotateFinding(diagnostic, '#overview');
byId('source').style.setProperty('--margin', data.units.some(u => u.verdict === 'unsupported') ? '14ch' : '10ch');
source.decorate = (file, line) => {
  const entry = margins.get(`${line}:${file}`);
  return entry && {...entry, margin: element('a', {href: entry.address, tabindex: -1}, badge(entry.level))};
};

const addedLines = insertion => (insertion.clauses ?? []).map(
  clause => element('pre.added', placeButton(insertion), ` + ${clause}`));

function help(finding) {
  const fix = finding.fix ?? finding.partial_fix;
  return fix && element(
    'div.help', element('p', finding.fix ? 'Adding this completes the proof (checked):'
                                         : 'Adding this proves this goal, but others stay open:'),
    fix.map(addedLines));
}

const standing = findings => findings.some(each => each.accepted === false) ? element('strong', ' (new)')
  : findings.some(each => each.accepted) && element('span.dim', ' (accepted by the baseline)');

// A box for the node, and to its right an arrow for each link.
function drawNode(node) {
  const cells = Object.entries(node.values).map(([name, value]) => element('div', `${name} = ${value}`));
  return element('div.structure', element('code.cell', {title: node.name}, cells.length ? cells : '·'), element(
    'div', Object.entries(node.links).map(([member, target]) => element(
      'div.structure', element('code.dim', `${member} →`),
      typeof target === 'string' ? element('code', target) : drawNode(target)))));
}

const drawStructure = node => element('figure.structure', element('code', `${node.name} →`), drawNode(node));

function card(unit, finding, isOpen) {
  const runs = element('details', isOpen && {open: ''}, element('summary', 'Step through the counterexample'));
  const build = () => runs.childElementCount === 1 && runs.append(runsOf(unit, finding));
  runs.addEventListener('toggle', () => finding.inputs && build());
  if (isOpen && finding.inputs) build();
  return element('article.finding', element(
    'div', element('h3', badge(finding.level), ' ', finding.message, standing([finding])),
    element('p', placeButton(finding), finding.kind && [element('span.dim', ` ${finding.kind} `), element('code', finding.text)]),
    (finding.details ?? []).map(line => element('p', line)),
    (finding.structures ?? []).map(drawStructure),
    finding.site && element('p', 'Reached through the call at ', placeButton(finding.site)),
    (finding.blame ?? []).map(blame => element('p', placeButton(blame), ': ', blame.text)),
    help(finding), finding.test && [element('p', 'To run its test:'), element('pre', finding.test.command)]),
    finding.inputs && runs);
}

const provedGoals = goals => `${goals.filter(goal => goal.verdict === 'proved').length} of ${goals.length}`;

function showUnit(unit) {
  const goals = element('details', !unit.findings.length && {open: ''},
                        element('summary', `${provedGoals(unit.goals)} goals proved`));
  goals.addEventListener('toggle', () => goals.append(element('table', unit.goals.map(goal => element(
    'tr', element('td', badge(goal.verdict)), element('td.dim', goal.kind),
    element('td', element('button.place', {type: 'button', onclick: () => source.show(goal)}, `${goal.line}`)),
    element('td', element('code', goal.text)))))), {once: true});
  fill('details', element('h2', unit.name, ' ', badge(unit.verdict)),
       unit.relies_on?.length > 0 && element('p', `Relies on the unproved ${unit.relies_on.join(', ')}.`),
       unit.findings.map((finding, index) => card(unit, finding, index === 0)),
       unit.inferred?.length > 0 && element('div.help', element('p', 'Inferred:'),
         unit.inferred.map(addedLines)),
       unit.shapes?.length > 0 && element('div.help', element('p', 'Inferred shapes:'),
         unit.shapes.flatMap(loop => loop.facts.map(fact => element('p', `line ${loop.line}: ${fact}`)))),
       goals);
  source.show(unit.findings[0] ?? unit);
}

function showOverview() {
  const verdicts = VERDICTS.filter(verdict => data.units.some(unit => unit.verdict === verdict));
  const failed = data.units.filter(unit => unit.findings.length);
  fill('details', element('h2', 'Overview'), data.diagnostics.map(each => card(null, each)),
       data.units.length > 0 && element('table',
         element('tr', element('th', 'File'), verdicts.map(verdict => element('th', badge(verdict))),
                 element('th', 'Goals proved')),
         [...unitsByFile].map(([file, units]) => element(
           'tr', element('td', element('a', {href: units[0].address}, file)),
           verdicts.map(verdict => element('td', `${units.filter(u => u.verdict === verdict).length}`)),
           element('td', provedGoals(units.flatMap(unit => unit.goals)))))),
       failed.length > 0 && element('h3', 'Not proved'),
       failed.map(unit => element('p', badge(unit.verdict), ' ', element('a', {href: unit.address}, unit.name),
                                  `: ${(unit.findings.find(each => !each.accepted) ?? unit.findings[0]).message}`,
                                  standing(unit.findings))),
       element('h3', 'Assumptions'),
       data.assumptions.length
         ? element('ul', {id: 'assumptions'}, data.assumptions.map(each => element('li', each.text, ' ', placeButton(each))))
         : element('p.dim', 'None.'));
  if (!source.path) source.show([...failed.map(unit => unit.findings[0]), ...data.diagnostics, ...data.units]
    .find(each => each.line) ?? {});
}

// A long name wraps, after an underscore if it has one.
const breakable = name => name.split(/(?<=_)/).flatMap(part => [part, element('wbr')]);

function route() {
  const unit = data.units.find(each => each.address === location.hash);
  document.querySelector('nav [aria-current]')?.removeAttribute('aria-current');
  (unit?.link ?? byId('to-overview')).setAttribute('aria-current', 'page');
  byId('details').scrollTop = 0;
  if (unit) showUnit(unit);
  else showOverview();
}

function applyFilter() {
  const words = byId('filter').value.toLowerCase();
  const shown = [...document.querySelectorAll('#verdicts :checked')].map(box => box.value);
  for (const unit of data.units)
    unit.link.hidden = !shown.includes(unit.verdict) || !`${unit.name} ${unit.file}`.toLowerCase().includes(words);
  for (const group of byId('units').children) group.hidden = !group.querySelector('a:not([hidden])');
}

for (const verdict of VERDICTS) {
  const count = data.units.filter(unit => unit.verdict === verdict).length;
  if (count) {
    byId('verdicts').append(element('label', element('input', {type: 'checkbox', value: verdict, checked: ''}),
                                    ' ', badge(verdict), ` ${count}`));
  }
}
for (const [file, units] of unitsByFile) {
  for (const unit of units)
    unit.link = element('a', {href: unit.address}, element('span.name', breakable(unit.name)), badge(unit.verdict));
  byId('units').append(element('div', element('h3', file), units.map(unit => unit.link)));
}
byId('summary').append(badge(data.verdict), data.verdict === 'error' ? ' The input was rejected.' : ` ${data.tally}`);
if (data.baseline) byId('summary').append(`; ${data.baseline}`);
document.title = `proviso: ${data.verdict}`;
document.querySelector('nav').addEventListener('input', applyFilter);
addEventListener('hashchange', () => {
  route();
  byId('details').focus();
});
addEventListener('keydown', event => {
  if (event.key !== '/' || event.target === byId('filter')) return;
  event.preventDefault();
  byId('filter').focus();
});
route();
