package dashboard

import "github.com/forgewatch/forgewatch/rpc"

const (
	// Below oneLineWidth a row takes two lines, and from besideWidth the pane is beside the list.
	oneLineWidth = 72
	besideWidth  = 140
	// Below stackedHeight the list has the body to itself.
	stackedHeight = 12
	// headerHeight includes the blank line below it.
	headerHeight = 2
)

type size struct{ width, height int }

// layout divides the body of the screen. Each part's first line is its heading.
type layout struct {
	list, pane size
	beside     bool
}

func (m *model) layout() layout {
	// The list gives no room to notices, so that they change no lease.
	full := size{m.width, max(0, m.height-headerHeight-1)}
	body := size{m.width, max(0, m.height-headerHeight-len(m.bottom()))}
	switch {
	case m.page != listPage:
		return layout{pane: body}
	case len(m.roster.rows) == 0 || full.height < stackedHeight:
		return layout{list: body}
	case m.width >= besideWidth:
		pane := m.width * 2 / 5
		return layout{list: size{m.width - pane - 1, body.height}, pane: size{pane, body.height}, beside: true}
	}
	list := min(1+len(m.roster.rows)*rowHeight(m.width), full.height*3/5-1)
	return layout{list: size{m.width, list}, pane: size{m.width, max(0, body.height-list-1)}}
}

func rowHeight(width int) int {
	if width < oneLineWidth {
		return 2
	}
	return 1
}

// rows is how many sessions the list has room for.
func (l layout) rows() int { return max(1, (l.list.height-1)/rowHeight(l.list.width)) }

// text is the room inside the pane.
func (l layout) text() size { return size{max(2, l.pane.width-4), max(0, l.pane.height-1)} }

func (m *model) pageSize() int {
	if m.page == listPage {
		return m.layout().rows()
	}
	return max(1, m.layout().text().height-2)
}

func (m *model) visibleRows() []*rpc.Session {
	rows := m.roster.rows[min(m.top, len(m.roster.rows)):]
	return rows[:min(len(rows), m.layout().rows())]
}

// keepInView scrolls the list to the selection, and the pane no further than its end.
func (m *model) keepInView() {
	l := m.layout()
	if m.page == listPage {
		cursor := m.roster.cursor
		m.top = max(0, cursor-l.rows()+1, min(m.top, cursor, len(m.roster.rows)-l.rows()))
	} else {
		m.scroll = max(0, min(m.scroll, len(m.pane(l.text().width).lines)-l.text().height))
	}
}

// entryOnScreen reports whether the last line of the shown entry can be seen.
func (m *model) entryOnScreen() bool {
	room := m.layout().text()
	end := m.pane(room.width).entryEnd
	return end > m.scroll && end <= m.scroll+room.height
}
