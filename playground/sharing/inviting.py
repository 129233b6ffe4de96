"""A link for a room: at an address that its phones can reach, and as a QR code."""

import html
from collections.abc import Mapping
from urllib.parse import urlencode, urljoin, urlsplit

import segno
import streamlit as st

from playground.host.markup import add_style
from playground.host.reach import EVERYWHERE, command_for_a_class, public_addresses
from playground.session import current_session
from playground.state.options import one_of
from playground.text.language import _
from playground.ui.widgets import widget

# A phone reads about 60 modules a side from ten times the code's width, as from the back of a room.
READABLE_FROM_AFAR = 10  # the largest version of QR code, which has 57
_MOST_BYTES = 2953  # that any QR code holds


def invitation(page: str, query: Mapping[str, str]) -> str:
    """Show a link to a page with this query, and return it."""
    add_style("link")
    given = urlencode({name: value for name, value in query.items() if value}, safe=",")
    url = urljoin(st.context.url or "", page) if page else st.context.url or ""
    code_place, words = st.columns([1, 2], vertical_alignment="center")
    with words:
        first = st.container()
        address = f"{_reachable(url)}?{given}"
        first.code(address, language=None, wrap_lines=True)
    if len(address) > _MOST_BYTES:
        code_place.caption(_("This link is too long for a QR code. Draw fewer points, or send it as text."))
        return address
    code = segno.make_qr(address, error="L")
    picture = code.svg_data_uri(light="white", omitsize=True)
    name, label = map(html.escape, (_("QR code of the link"), _("Fill the screen")))
    image = f'<img alt="{name}" src="{picture}">'
    code_place.html(
        f'<button class="lp-code" popovertarget="lp-large">{image}{label}</button>'
        f'<button id="lp-large" popover popovertarget="lp-large">{image}</button>'
    )
    if int(code.version) > READABLE_FROM_AFAR:
        words.caption(_("This long link makes a fine-grained code, which phones may read only from nearby."))
    return address


def _reachable(url: str) -> str:
    listening_on = st.get_option("server.address")
    addresses = public_addresses(url, listening_on)
    if not addresses and listening_on in EVERYWHERE:
        st.warning(_("This computer is on no network, so the link works only here."))
    elif not addresses:
        st.warning(
            _(
                "The server listens on localhost only, so the link works only here. For a class, start it "
                "with:"
            )
        )
        st.code(command_for_a_class(), language=None, wrap_lines=True)
    if len(addresses) < 2:
        return addresses[0] if addresses else url
    session, by_host = current_session(), {str(urlsplit(one).hostname): one for one in addresses}
    host = one_of("link_host", by_host).of(session.workspace.private)
    label = _("This computer's address on the students' network")
    widget("list", "link_host", label, host, list(by_host), lambda new: session.note(link_host=new))
    return by_host[host]
