// A title and its blocks. Every value from the template is a literal.
#let text-width = 210mm - 38mm
{% include "pieces.typ" %}

#set document(title: {{ title }})
#set page(paper: "a4", margin: (x: 19mm, y: 21mm), footer: page-number)

#align(center, text(17pt, weight: "bold", {{ title }}))
#v(2mm)
{% for kind, item in blocks %}

{% if kind == "Heading" %}
#ruled-heading(text(12pt, weight: "bold", {{ item.text | markdown }}))
{% elif kind == "Figure" %}
{% set drawn = item | drawing %}
#diagram({{ drawn.svg }}, {{ drawn.width }}, {{ item.legend | markdown }}, {{ item.table | markdown }})
{% elif kind == "Grid" %}
#align(center, (
{% for grid in item %}
{% set drawn = grid | drawing %}
  box(inset: 1.5mm, stack(
    spacing: 1.5mm,
    image(bytes({{ drawn.svg }}), format: "svg", width: calc.min({{ drawn.width }} * 0.85pt, text-width - 3mm)),
    text(8.5pt, fill: faint, {{ grid.legend | markdown }}),
  )),
{% endfor %}
).join(" "))
{% elif kind == "Plot" %}
#align(center, image(bytes({{ item.svg }}), format: "svg", alt: {{ item.description }}, width: 90%))
{% else %}
#{{ item | markdown }}
{% endif %}
{% endfor %}
