{% include "one-page.typ" %}

#let parts = (
{% for question in questions %}
{% set guide = guides[loop.index0] %}
{% for part in question.record.parts %}
  (
    title: {{ (question.number ~ ". " ~ question.record.title) if loop.first else none }},
    label: {{ question.labels[loop.index0] }},
    points: {{ question.shares[loop.index0] | points }},
    answer: {{ part.answer | markdown }},
    slips: ({% for slip in guide[loop.index0].slips %}{{ slip | markdown }}, {% endfor %}),
    follow: {{ guide[loop.index0].follow | markdown if guide[loop.index0].follow else none }},
    rubric: {{ guide[loop.index0].rubric or none }},
  ),
{% endfor %}
{% endfor %}
)

// Where room is short, fewer slips are listed before the text gets too small to read.
#let row(part, size) = {
  set par(leading: 0.4em, spacing: 0.45em)
  let most = if size >= 8pt { 3 } else if size >= 7pt { 2 } else { 1 }
  if part.title != none {
    block(width: 100%, stroke: (bottom: 0.5pt), inset: (y: 0.35em), below: 0.1em, strong(part.title))
  }
  block(inset: (y: 0.35em), spacing: 0pt, grid(
    columns: (2em, 1fr, auto), column-gutter: 2pt, strong(part.label),
    {
      part.answer
      set text(fill: luma(60))
      if part.rubric != none { par[_Look for:_ #part.rubric] }
      if part.follow != none { par(emph(part.follow)) }
      for slip in part.slips.slice(0, calc.min(most, part.slips.len())) { par(hanging-indent: 0.9em)[Not #slip] }
    },
    [\[#part.points\]],
  ))
}

#one-page(
  {
    sheet-title[marking scheme]
    set text(8.5pt)
    par[
      Accept any equal form, or a good rounding to 2 or more significant digits. A part's boxes share its points equally.
      _From their (a)_: an answer that is right for the student's own (a) earns #{{ (blueprint.carried * 100) | points }}%.
      _Not_ begins a known slip, which earns #{{ (blueprint.method * 100) | points }}%.
    ]
  },
  range(40, 24, step: -1).map(n => n * 0.25pt),
  size => parts.map(part => row(part, size)),
)
