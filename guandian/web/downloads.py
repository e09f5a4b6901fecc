"""Ties each download link to the user who was given it. Streamlit would serve whoever has the link."""

from collections import OrderedDict

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATH = "/media/"
_REMEMBERED = 50_000  # far more than Streamlit keeps files for


class Downloads:
    def __init__(self) -> None:
        self._given: OrderedDict[tuple[int, str], None] = OrderedDict()

    def note(self, user_id: int, sent: bytes) -> None:
        """Reads only the fields that hold links: a link that was merely typed into a page opens nothing."""
        if PATH.encode() not in sent:
            return
        message = ForwardMsg.FromString(sent)
        element = message.delta.new_element
        links = [message.backend_operation_response.deferred_file.url, element.download_button.url]
        for link in filter(None, [*links, *(image.url for image in element.imgs.imgs)]):
            self._given[user_id, link] = None
            self._given.move_to_end((user_id, link))
        while len(self._given) > _REMEMBERED:
            self._given.popitem(last=False)

    def were_given(self, user_id: int, path: str) -> bool:
        return (user_id, path) in self._given
