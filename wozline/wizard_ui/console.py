"""The parts of a running console that its routes work with."""

from aiohttp import web

from wozline.config.secrets import hub_token
from wozline.config.study import Study
from wozline.corpus.store import Corpus
from wozline.dialog.repertoire import Repertoire, load_repertoire
from wozline.errors import WozlineError
from wozline.wizard_ui.attempts import Attempts
from wozline.wizard_ui.hub import Hub
from wozline.wizard_ui.monitoring.monitor import Monitor


class Console:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.corpus = Corpus(study)
        self.server = study.server_stub()
        self.hub = Hub()
        self.monitor = Monitor(self.corpus, self.server, self.hub)
        self.hub_token = hub_token(study.data)
        self.attempts = Attempts()
        self._repertoire = load_repertoire(study.folder)

    def repertoire(self) -> tuple[Repertoire, str | None]:
        """Blocks. When the files have a fault, it gives the last sound prompts and names the fault."""
        try:
            self._repertoire = load_repertoire(self.study.folder)
        except WozlineError as error:
            return self._repertoire, str(error)
        return self._repertoire, None


CONSOLE = web.AppKey("console", Console)
