// What an answer sheet and a marking scheme share: two columns, as large as will fit on one page.
#let page-size = {% if blueprint.paper == "letter" %}(215.9mm, 279.4mm){% else %}(210mm, 297mm){% endif %}

#let text-width = page-size.at(0) - 24mm
#let column-width = (text-width - 6mm) / 2
{% include "pieces.typ" %}

#set document(title: {{ blueprint.title }})
#set page(width: page-size.at(0), height: page-size.at(1), margin: 12mm)

// `blocks` gives the pieces, none of which is split, for a size of text.
#let one-page(front, sizes, blocks) = context {
  let room = page-size.at(1) - 24mm - measure(block(width: text-width, front)).height - 5mm
  let pieces(size) = blocks(size).map(x => block(width: column-width, breakable: false, spacing: 0pt, {
    set text(size)
    x
  }))
  let fits(size) = {
    let (used, count) = (0pt, 1)
    for height in pieces(size).map(x => measure(x).height) {
      if used + height > room { (used, count) = (0pt, count + 1) }
      used += height
    }
    count <= 2
  }
  block(below: 4mm, width: 100%, front)
  columns(2, gutter: 6mm, pieces(sizes.find(size => size == sizes.last() or fits(size))).join())
}

#let sheet-title(what) = [
  #text(13pt, weight: "bold")[#{{ blueprint.title }}: #what] #h(1fr)
  #box(stroke: 1pt, inset: 4pt, baseline: 4pt, text(13pt, weight: "bold")[Version #{{ version }}])
]
