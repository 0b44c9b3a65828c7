// What both pages share. Text from the report reaches the page only through text nodes.
'use strict';

const byId = id => document.getElementById(id);
const data = JSON.parse(byId('data').textContent);
const files = new Map(Object.entries(data.files));

// element('p.dim', {title: 'x'}, 'text', child, [more]); empty children are left out.
function element(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node || typeof child === 'string') node.append(child);
    else if (child) {
      for (const [name, value] of Object.entries(child)) {
        if (name.startsWith('on')) node.addEventListener(name.slice(2), value);
        else node.setAttribute(name, value);
      }
    }
  }
  return node;
}

function fill(id, ...children) {
  byId(id).replaceChildren(element('div', children));
}

const plural = (count, noun, nouns = `${noun}s`) => `${count} ${count === 1 ? noun : nouns}`;

const SIGNS = new Map(Object.entries({
  proved: '✓', holds: '✓', return: '✓', bug: '✗', error: '✗', fails: '✗', weak: '△', blamed: '△',
  unsupported: '∅', cut: '…', exit: '↗', blocked: '∅', warning: '!', note: 'i',
}));

// A verdict is always a sign and a word, never a colour alone.
function badge(word) {
  return element(SIGNS.has(word) ? `span.badge.${word}` : 'span.badge',
                 element('span', {'aria-hidden': true}, `${SIGNS.get(word) ?? '?'} `), word);
}

function valueTable(values, changed = new Map()) {
  return element('table.values', [...values].map(([name, value]) => element(
    changed.has(name) ? 'tr.changed' : 'tr', element('th', element('code', name)),
    element('td', element('code', `${value}`), changed.has(name) && ' ← new'))));
}

const TOKEN = new RegExp([
  /(\/\*@[^]*?\*\/|\/\/@.*)/, /(\/\*[^]*?\*\/|\/\/.*)/, /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/,
  /\b(if|then|else|for|while|do|od|switch|case|default|break|continue|return|goto|sizeof)\b/,
  /\b(void|char|short|int|long|float|double|signed|unsigned|struct|union|enum|typedef|static|const)\b/,
].map(pattern => pattern.source).join('|'), 'g');

// A style for each UTF-16 unit of each line, as an index into STYLES.
const STYLES = ['span', 'span.annotation', 'span.comment', 'span.keyword', 'span.keyword'];
function stylesOf(lines) {
  const text = lines.join('\n'), styles = new Uint8Array(text.length);
  for (const match of text.matchAll(TOKEN)) {
    const group = match.findIndex((part, index) => index && part);
    styles.fill(Math.max(group, 0), match.index, match.index + match[0].length);
  }
  let start = 0;
  return lines.map(line => styles.subarray(start, (start += line.length + 1) - 1));
}

// The source pane. Only the lines in sight exist, so a large file opens as fast as a small one.
const source = {
  LINE_HEIGHT: 20, SPARE_LINES: 100, path: null, lines: [], styles: [], current: 0, drawn: null,
  // Gives {level, margin, marks: [[from, to]]} for a line, or nothing.
  decorate: () => null,

  show(place) {
    if (!files.has(place.file)) return;
    if (place.file !== this.path) {
      this.path = place.file;
      this.lines = files.get(place.file);
      this.styles = stylesOf(this.lines);
      byId('file-name').textContent = this.lines.length ? this.path : `${this.path} (not found)`;
      const all = element('div.lines', element('div.window'));
      all.style.height = `${this.lines.length * this.LINE_HEIGHT}px`;
      byId('source').replaceChildren(all);
    }
    this.current = place.line;
    const pane = byId('source'), top = (place.line - 1) * this.LINE_HEIGHT;
    if (top < pane.scrollTop || top > pane.scrollTop + pane.clientHeight - 3 * this.LINE_HEIGHT)
      pane.scrollTop = top - pane.clientHeight / 3;
    this.drawn = null;
    this.draw();
  },

  draw() {
    const pane = byId('source'), top = Math.floor(pane.scrollTop / this.LINE_HEIGHT);
    if (!this.path || (this.drawn !== null && Math.abs(top - this.drawn) < this.SPARE_LINES / 2)) return;
    this.drawn = top;
    const first = Math.max(0, top - this.SPARE_LINES);
    const last = top + screen.height / this.LINE_HEIGHT + this.SPARE_LINES;
    const frame = pane.querySelector('.window');
    frame.style.top = `${first * this.LINE_HEIGHT}px`;
    frame.replaceChildren(...this.lines.slice(first, last).map((_, i) => this.row(first + i + 1)));
  },

  row(number) {
    const {level, margin, marks = []} = this.decorate(this.path, number) ?? {};
    const spans = [];
    let unit = 0, column = 1;
    for (const character of this.lines[number - 1]) {
      const marked = marks.some(([from, to]) => from <= column && column < to);
      const spec = STYLES[this.styles[number - 1][unit]] + (marked ? '.marked' : '');
      if (spans.at(-1)?.spec === spec) spans.at(-1).text += character;
      else spans.push({spec, text: character});
      unit += character.length;
      column++;
    }
    const row = element('div.line', element('span.number', `${number}`), element('span.margin', margin),
                        element('span.text', spans.map(({spec, text}) => element(spec, text))));
    if (SIGNS.has(level)) row.classList.add(level);
    row.classList.toggle('current', number === this.current);
    return row;
  },
};

function placeButton(place) {
  return Boolean(place.line) && element('button.place', {type: 'button', onclick: () => source.show(place)},
                                        `${place.file}:${place.line}`);
}

byId('source').addEventListener('scroll', () => source.draw());
const theme = document.documentElement.classList;
theme.toggle('dark', matchMedia('(prefers-color-scheme: dark)').matches);
byId('theme').addEventListener('click', () => theme.toggle('dark'));
