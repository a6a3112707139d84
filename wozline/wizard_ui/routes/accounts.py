"""Managing the team's accounts."""

from pydantic import BaseModel

from wozline.corpus import accounts
from wozline.wizard_ui.routing import ADMINS, Routes, Visit

routes = Routes()


class NewAccount(BaseModel):
    name: str
    role: accounts.Role


class Change(BaseModel):
    role: accounts.Role | None = None
    disabled: bool | None = None


@routes.get("/api/accounts", ADMINS)
def list_accounts(visit: Visit) -> list[accounts.Summary]:
    return accounts.list_accounts(visit.console.corpus)


@routes.post("/api/accounts", ADMINS)
def add(visit: Visit, body: NewAccount) -> dict[str, str]:
    return {"link": accounts.add(visit.console.corpus, body.name, body.role)}


@routes.route("PATCH", "/api/accounts/{name}", ADMINS)
def change(visit: Visit, name: str, body: Change) -> None:
    accounts.change(visit.console.corpus, name, role=body.role, disabled=body.disabled)


@routes.post("/api/accounts/{name}/link", ADMINS)
def new_link(visit: Visit, name: str) -> dict[str, str]:
    return {"link": accounts.sign_in_link(visit.console.corpus, name)}


@routes.route("DELETE", "/api/accounts/{name}/sessions", ADMINS)
def revoke(visit: Visit, name: str) -> None:
    accounts.revoke(visit.console.corpus, name)
