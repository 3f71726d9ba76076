// Unpack what `payload.py` packed. Its records arrive as arrays, in the order of `model.py`.

/**
 * @typedef {[line: number, column: number, endLine: number, endColumn: number]} Span
 * @typedef {{when: string[], sentence: string, takes: string[], gives: string[]}} Case
 * @typedef {ReturnType<typeof explanationOf>} Explanation
 *
 * @typedef {object} Listing
 * @property {number} index
 * @property {string} name
 * @property {string} kind
 * @property {boolean} topLevel
 * @property {number} source
 * @property {number} line
 * @property {string[]} parameters
 * @property {string[]} free
 * @property {Site[]} sites
 *
 * @typedef {object} Site an instruction, numbered across all the listings
 * @property {number} index
 * @property {Listing} listing
 * @property {string} opname
 * @property {number | null} arg
 * @property {string} argrepr
 * @property {number} offset
 * @property {Span | null} span
 * @property {number | null} depth
 * @property {number} takes
 * @property {number} keeps
 * @property {number | null} target
 * @property {number} caches
 * @property {boolean} reported
 * @property {boolean} bookkeeping
 * @property {string[]} handed
 * @property {boolean} moving whether it only passes references around
 * @property {Explanation} explanation
 *
 * @typedef {object} TreeNode see `analysis/tree/nodes.py`
 * @property {string} type
 * @property {string} field
 * @property {number} parent
 * @property {Span | null} span
 * @property {string} detail
 * @property {string} fields
 * @property {boolean} block
 * @property {boolean} optional
 * @property {boolean} restarts
 * @property {"" | "folded" | "dropped"} fate
 * @property {string} constant
 * @property {number[]} children
 * @property {number} level
 * @property {number} end its descendants lie between its own index and this one
 *
 * @typedef {ReturnType<typeof treeOf>} Tree
 * @typedef {ReturnType<typeof sideBySideOf>} SideBySide
 * @typedef {{kind: "fold" | "miss" | "rewrite", span: Span, reason: string, before: string,
 *   after: string, beforeMark: [number, number], afterMark: [number, number],
 *   fate: "loaded" | "absorbed" | "dropped" | null}} Fold
 * @typedef {{folds: Fold[], twins: SideBySide | null}} Folding
 * @typedef {{title: string, table: SideBySide, sources: string[], starts: number[],
 *   summaries: Record<string, string>}} Comparison
 * @typedef {{label: string, samples: number[], median: number, text: string}} Timing
 * @typedef {{title: string, timings: Timing[], verdict: string, note: string}} TimingGroup
 * @typedef {ReturnType<typeof unpack>} Payload
 */

/** @param {[[string[], string, string[], string[]][], string, string, string, string, string]} row */
function explanationOf([cases, general, specialMethod, cFunction, docsUrl, sourceUrl]) {
  return {
    cases: cases.map(([when, sentence, takes, gives]) => ({ when, sentence, takes, gives })),
    general,
    specialMethod,
    cFunction,
    docsUrl,
    sourceUrl,
  };
}

/** @param {any} packed */
function treeOf(packed) {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (const [type, field, parent, span, detail, fields, ...rest] of packed.nodes) {
    const [block, optional, restarts, fate, constant] = rest;
    nodes[parent]?.children.push(nodes.length);
    nodes.push({
      ...{ type, field, parent, span, detail, fields, block, optional, restarts, fate, constant },
      ...{ children: [], level: parent < 0 ? 0 : nodes[parent].level + 1 },
      end: packed.ends[nodes.length],
    });
  }
  const [owners, results, homes, endsFrame] = packed.attribution;
  return {
    nodes,
    owners: /** @type {number[][]} */ (owners),
    results: /** @type {[node: number, slot: number, width: number, when: string][][]} */ (results),
    homes: /** @type {number[]} */ (homes),
    endsFrame: new Set(/** @type {number[]} */ (endsFrame)),
    glossary: /** @type {Record<string, [sentence: string, url: string]>} */ (packed.glossary),
    dump: /** @type {string} */ (packed.dump),
    tokens: /** @type {[kind: string, text: string, Span | null, colour: string][]} */ (
      packed.tokens
    ),
  };
}

/**
 * @typedef {[string, number | null, string, number | null, number | null, Span | null, string]} Cell
 * @param {[[string, string, string, number, string][], [(Cell | null)[], boolean, string][], string]} packed
 */
function sideBySideOf([columns, rows, verdict]) {
  /** @param {Cell} cell */
  const cellOf = ([opname, arg, argrepr, line, offset, span, note]) => {
    return { opname, arg, argrepr, line, offset, span, note };
  };
  return {
    columns: columns.map(([title, subtitle, , count, problem]) => ({
      title,
      subtitle,
      count,
      problem,
    })),
    rows: rows.map(([cells, differs, heading]) => {
      return { cells: cells.map((cell) => cell && cellOf(cell)), differs, heading };
    }),
    verdict,
  };
}

/** @param {ArrayBuffer} data */
export function unpack(data) {
  const bytes = new Uint8Array(data);
  const end = bytes.indexOf(10) + 1;
  const head = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const explanations = head.explanations.map(explanationOf);
  const moving = new Set(head.moving);

  /** @type {Site[]} */
  const sites = [];
  /** @type {Listing[]} */
  const listings = [];
  for (const [name, kind, source, line, parameters, rows, free] of head.listings) {
    const topLevel = kind !== "class" && kind !== "function";
    /** @type {Listing} */
    const listing = {
      index: listings.length,
      name,
      kind,
      topLevel,
      source,
      line,
      parameters,
      free,
      sites: [],
    };
    for (const row of rows) {
      const [opname, arg, argrepr, , offset, span, depth, takes, keeps, target, , ...rest] = row;
      const [caches, reported, bookkeeping, handed] = rest;
      const site = {
        ...{ index: sites.length, listing, opname, arg, argrepr, offset, span, depth, takes },
        ...{ keeps, target, caches, reported, bookkeeping, handed, moving: moving.has(opname) },
        explanation: explanations[head.explained[sites.length]],
      };
      sites.push(site);
      listing.sites.push(site);
    }
    listings.push(listing);
  }

  const count = (bytes.length - end) / 8;
  const numbers = new Float64Array(count);
  // From the highest byte down. That one carries the sign.
  numbers.set(new Int8Array(data, end + 7 * count));
  for (let place = 6; place >= 0; place--) {
    const plane = bytes.subarray(end + place * count);
    for (let at = 0; at < count; at++) numbers[at] = numbers[at] * 256 + plane[at];
  }

  const { tree, folding, comparison } = head;
  return {
    tree: tree ? treeOf(tree) : null,
    folding: /** @type {Folding | null} */ (
      folding && { ...folding, twins: folding.twins && sideBySideOf(folding.twins) }
    ),
    comparison: /** @type {Comparison | null} */ (
      comparison && { ...comparison, table: sideBySideOf(comparison.table) }
    ),
    timings: /** @type {TimingGroup[]} */ (head.timings),
    alone: /** @type {boolean} */ (head.alone),
    quiz: /** @type {boolean} */ (head.quiz),
    sites,
    listings,
    numbers,
    heading: /** @type {string} */ (head.heading),
    pane: /** @type {string} */ (head.pane),
    steps: /** @type {number} */ (head.steps),
    notices: /** @type {string[]} */ (head.notices),
    failure: /** @type {string} */ (head.failure),
    sources: /** @type {[title: string, lines: string[]][]} */ (head.sources),
    texts: /** @type {string[]} */ (head.texts),
    opening: /** @type {number | null} */ (head.opening),
  };
}

/**
 * Whether one span lies within another.
 * @param {Span} outer
 * @param {Span} inner
 */
export function contains(outer, inner) {
  const starts = inner[0] - outer[0] || inner[1] - outer[1];
  const ends = outer[2] - inner[2] || outer[3] - inner[3];
  return starts >= 0 && ends >= 0;
}
