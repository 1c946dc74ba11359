"""Mail messages (.eml)."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.errors import MessageError
from email.message import EmailMessage

from spatialkg.errors import InputError
from spatialkg.extract.annotation import ZoneKind
from spatialkg.extract.readers.layout import Block, lay_out
from spatialkg.extract.readers.reading import Reading, ReadOptions
from spatialkg.extract.readers.sources import Source
from spatialkg.extract.time.datestamps import parse_date
from spatialkg.files.text import decode, read_bytes

__all__ = ["read_mail"]


def read_mail(source: Source, options: ReadOptions) -> Iterator[Reading]:
    """A message's sender, recipients, subject and body, and its date. Attachments are left out."""
    with source.open() as stream:
        data = read_bytes(stream, source.label).removeprefix(b"\xef\xbb\xbf").lstrip()
    if data and not re.match(rb"From |[!-9;-~]+:", data):
        raise InputError("this is no mail message: it does not start with a header")
    try:
        message = message_from_bytes(data, policy=policy.default)
        fields = "\n".join(
            f"{name}: {message[name]}" for name in ("From", "To", "Cc", "Date") if message[name]
        )
        blocks = [
            (fields, ZoneKind.HEADER),
            (message["Subject"] or "", ZoneKind.TITLE),
            *_body(message, options),
        ]
    except (MessageError, LookupError, RecursionError, ValueError, AttributeError) as error:
        raise InputError(f"the message cannot be read: {error}") from None
    date = None
    with suppress(InputError):
        date = parse_date(message["Date"], options.date_order)
    yield Reading(lay_out(source, blocks, date))


def _body(message: EmailMessage, options: ReadOptions) -> list[Block]:
    if (part := message.get_body(("plain", "html"))) is None:
        if message.defects:
            raise InputError("the parts of the message are not separated as its header says")
        return []
    payload = part.get_payload(decode=True)
    charset = part.get_content_charset("utf-8")
    encoding = options.encoding if charset in ("utf-8", "us-ascii") else codecs.lookup(charset).name
    text = decode(payload if isinstance(payload, bytes) else b"", None, encoding)
    if part.get_content_subtype() == "html":
        from spatialkg.extract.readers.html import all_blocks

        return all_blocks(text)
    return [(text, None)]
