// A paper, or with `solved` its worked solution. Every value from the template is a literal.
#let solved = {{ solved }}
#let margin = (x: 19mm, top: 21mm, bottom: 21mm)
#let text-width = {{ 215.9 if blueprint.paper == "letter" else 210 }}mm - 2 * margin.x
{% include "pieces.typ" %}

#set document(title: {{ blueprint.title }})
// Were the header itself to name the student, no two papers would have a style in common.
#let heading-text = state("heading")
#set page(
  paper: {{ "us-letter" if blueprint.paper == "letter" else "a4" }},
  margin: margin,
  header: context if here().page() > 1 { text(9pt, fill: faint, heading-text.get()) },
  footer: page-number,
)
#heading-text.update[#{{ blueprint.title }}#if solved [: solutions] #h(1fr) {% if version %}Version #{{ version }}{% else %}#{{ student.name }} #h(2mm) ID #{{ student.id }}{% endif %}]

#let answer-boxes(captions, wide, columns) = {
  let width = if wide { 115mm } else if columns > 2 { 22mm } else if captions.len() > 2 { 28mm } else { 38mm }
  let blank = rect(width: width, height: 9mm, stroke: 0.6pt, radius: 1.5pt)
  let rows(count) = align(right, grid(
    columns: (auto, width) * count, rows: 9mm, column-gutter: (4pt, 4mm) * count, row-gutter: 2mm,
    align: right + horizon, ..captions.map(caption => (caption, blank)).flatten(),
  ))
  if columns > 0 { rows(columns) } else if captions.len() == 1 {
    block(width: 100%, height: 9mm, inset: (right: width + 4pt), {
      place(right, dx: width + 4pt, blank)
      align(right + horizon, captions.first())
    })
  } else {
    // As few rows as fit, and those of about one length.
    context {
      let each = calc.max(..captions.map(caption => measure(caption).width)) + 4pt + width
      let most = calc.max(calc.floor((text-width + 4mm) / (each + 4mm)), 1)
      rows(calc.ceil(captions.len() / calc.ceil(captions.len() / most)))
    }
  }
}

#let worked(body, answer) = {
  set par(spacing: 0.75em)
  set block(spacing: 0.75em)
  block(sticky: true, width: 100%, inset: (left: 7mm), body)
  block(inset: (left: 7mm), block(fill: luma(238), inset: 6pt, radius: 2pt)[*Answer:* #answer])
}

#let part-heading(part) = block(sticky: true, above: 1.1em, width: 100%, inset: (left: 7mm, right: 11mm), {
  place(dx: -7mm)[(#part.label)]
  place(right, dx: 11mm, text(9pt, fill: faint)[\[#part.points\]])
  part.prompt
  if part.options.len() > 0 { pad(left: 3mm, stack(spacing: 0.85em, ..part.options)) }
})

#let question(q) = {
  ruled-heading[
    #text(12pt, weight: "bold")[#q.number. #q.title] #h(1fr) #q.points
  ]
  block(sticky: true, width: 100%, q.statement)
  q.figure
  for part in q.parts {
    part-heading(part)
    if solved {
      worked(part.solution, part.answer)
    } else {
      v(1fr * part.weight)
      block(breakable: false, above: 1mm, below: 0pt, width: 100%, answer-boxes(part.captions, part.wide, part.columns))
    }
  }
}

#let questions = (
{% for question in questions %}
  (
    number: {{ loop.index }},
    joined: {{ loop.index in joined }},
    title: {{ question.record.title }},
    points: {{ (question.points | points) ~ (" point" if question.points == 1 else " points") }},
    worth: {{ question.points | points }},
    statement: {{ question.record.statement | markdown }},
    {% if question.record.figure %}
    {% set drawn = question.record.figure | drawing %}
    figure: diagram({{ drawn.svg }}, {{ drawn.width }}, {{ question.record.figure.legend | markdown }}, {{ question.record.figure.table | markdown }}),
    {% else %}
    figure: none,
    {% endif %}
    parts: (
    {% for part in question.record.parts %}
      (
        label: {{ part.label }},
        points: {{ question.shares[loop.index0] | points }},
        weight: {{ part.weight }},
        prompt: {{ part.prompt | markdown }},
        options: ({% for option in part.options %}{{ option | markdown }}, {% endfor %}),
        {% if solved %}
        solution: {{ question.record.solutions[loop.index0] | markdown }},
        answer: {{ part.answer | markdown }},
        {% else %}
        captions: ({% for box in part.boxes %}{{ box.caption | markdown }}, {% endfor %}),
        wide: {{ part.is_wide }},
        columns: {{ part.columns }},
        {% endif %}
      ),
    {% endfor %}
    ),
  ),
{% endfor %}
)

#let front = {
  align(center)[
    #text(17pt, weight: "bold")[#{{ blueprint.title }}#if solved [: solutions]] \
    #v(1mm)
    #{{ summary }}
  ]
  v(3mm)
  let field(label, value) = grid(
    columns: (auto, 1fr), column-gutter: 2mm, strong(label),
    box(width: 100%, stroke: (bottom: 0.5pt), outset: (bottom: 3pt))[#value#sym.space.nobreak],
  )
  grid(columns: (3fr, 2fr), column-gutter: 8mm, field("Name", {{ student.name }}), field("ID", {{ student.id }}))
  if not solved {
    v(3mm)
    {{ blueprint.instructions | markdown }}
    parbreak()
    {{ precision | markdown }}
    v(1mm)
    for row in questions.chunks(12) {
      let last = row.last().number == questions.len()
      let total(body) = if last { (body,) } else { () }
      align(center, table(
        columns: (auto, ..(10mm,) * row.len(), ..total(13mm)), align: center + horizon,
        stroke: 0.4pt, rows: (auto, auto, 8mm),
        [Question], ..row.map(q => [#q.number]), ..total[Total],
        [Points], ..row.map(q => q.worth), ..total({{ total | points }}),
        [Score],
      ))
    }
  }
}

#front
#for q in questions {
  // On a paper each question has a page, or a few short ones share it, and what is left of that page is room to work.
  if not solved and not q.joined {
    if q.number > 1 or q.figure != none {
      pagebreak(weak: true)
    } else {
      context {
        let needed = measure(block(width: text-width, front + question(q))).height + 15mm * q.parts.len()
        if needed > page.height - margin.top - margin.bottom { pagebreak(weak: true) }
      }
    }
  }
  question(q)
}
{% if formulas and not solved %}

#pagebreak(weak: true)
#ruled-heading(text(12pt, weight: "bold")[Formulas])
{% for formula in formulas %}
#block(breakable: false, above: 1.2em, {{ formula | markdown }})
{% endfor %}
{% endif %}
