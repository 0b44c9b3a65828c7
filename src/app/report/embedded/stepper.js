// Steps through one run of a counterexample, showing its line and its values.

let stepperCount = 0;

// The variables after `steps[last]`: the inputs, then each change made in the same function.
function valuesAfter(steps, last, entry) {
  const values = new Map(), inside = steps[last].function ?? entry;
  for (const step of steps.slice(0, last + 1))
    if ((step.function ?? entry) === inside)
      for (const [name, value] of Object.entries(step.values ?? {})) values.set(name, value);
  return values;
}

function stepper(title, unit, finding, trace, ending) {
  const steps = [{file: unit.file, line: unit.line, text: 'the input', values: finding.inputs},
                 ...trace ?? []];
  if (ending) steps.push({...finding, function: steps.at(-1).function, text: ending});
  const id = `run-${stepperCount++}`, entry = unit.name;
  let current = 0;

  const items = steps.map((step, index) => element(
    'li', {role: 'option', id: `${id}-${index}`, onclick: () => go(index)},
    element('span.dim', `${step.line ?? ''}`), element('span', step.text)));
  const list = element('ol.steps', {role: 'listbox', tabindex: 0, 'aria-label': title, onkeydown}, items);
  const position = element('span.position', {'aria-live': 'polite'}), values = element('div');
  const back = element('button.back', {type: 'button', onclick: () => go(current - 1)}, 'Back');
  const next = element('button.next', {type: 'button', onclick: () => go(current + 1)}, 'Next');

  function onkeydown(event) {
    const target = {ArrowUp: current - 1, ArrowLeft: current - 1, ArrowDown: current + 1,
                    ArrowRight: current + 1, Home: 0, End: steps.length - 1}[event.key];
    if (target === undefined) return;
    event.preventDefault();
    go(target);
  }

  function select(index) {
    items[current].removeAttribute('aria-selected');
    current = Math.max(0, Math.min(index, steps.length - 1));
    items[current].setAttribute('aria-selected', true);
    list.setAttribute('aria-activedescendant', items[current].id);
    back.setAttribute('aria-disabled', current === 0);
    next.setAttribute('aria-disabled', current === steps.length - 1);
    position.textContent = ` ${current + 1} of ${steps.length}`;
    const changed = new Map(current ? Object.entries(steps[current].values ?? {}) : []);
    values.replaceChildren(valueTable(valuesAfter(steps, current, entry), changed));
  }

  function go(index) {
    select(index);
    list.scrollTop = items[current].offsetTop - list.clientHeight / 2;
    source.show(steps[current]);
  }

  select(0);
  return element('div.run', element('h4', title), element('div', back, ' ', next, position), list, values);
}

function runsOf(unit, finding) {
  if (!finding.inputs) return null;
  const ending = `✗ ${finding.kind} fails here`;
  return element('div.runs', finding.level === 'weak'
    ? [stepper('The real run', unit, finding, finding.trace),
       stepper('What the contract allows', unit, finding, finding.contract_trace, ending)]
    : stepper('The run that fails', unit, finding, finding.trace, ending));
}
