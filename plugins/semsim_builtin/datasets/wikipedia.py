import re

import attrs

from semsim.sources import Description
from semsim_builtin.datasets.downloads import Download, Downloaded

NAME = re.compile(r"wikipedia-([a-z]{2,3}(-[a-z]+)*|simple)")


@attrs.frozen
class Wikipedia(Downloaded):
    """The latest dump of Wikipedia's articles in any language, as `wikipedia-CODE`."""

    def names(self) -> list[str]:
        return ["wikipedia-cs", "wikipedia-en", "wikipedia-sk"]

    def has(self, name: str) -> bool:
        return bool(NAME.fullmatch(name))

    def download_of(self, name: str) -> Download:
        wiki = name.removeprefix("wikipedia-").replace("-", "_") + "wiki"
        url = f"https://dumps.wikimedia.org/{wiki}/latest/{wiki}-latest-pages-articles.xml.bz2"
        content = "the latest dump of the articles; any language code works"
        return Download(Description(content, "Wikipedia's contributors", "CC BY-SA", url), start=b"BZh")
