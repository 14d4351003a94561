"""The address to which `draft.js` saves the editor's text."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_POST

from uno_arena.core.errors import ConflictError, RefusalError
from uno_arena.practice.drafts import save_draft
from uno_arena.web.metering import expensive
from uno_arena.web.request import number_in, signed_in
from uno_arena.workflows.lookup import find_league
from uno_workbench.lessons import LESSONS


@require_POST
@expensive
def save(request: HttpRequest, slug: str) -> JsonResponse:
    """Answer with the draft's new revision. After a conflict, also give the code that is kept."""
    user, league, sent = signed_in(request), find_league(request.user, slug), request.POST
    try:
        draft = save_draft(
            user,
            league,
            name=sent.get("name", ""),
            code=sent.get("code", ""),
            lesson=min(number_in(sent, "lesson") or 0, len(LESSONS) - 1),
            revision=number_in(sent, "revision") or 0,
        )
    except ConflictError:
        return JsonResponse({"other": user.drafts.values("code", "revision").get(league=league)})
    except RefusalError as refusal:
        return JsonResponse({"refused": str(refusal)})
    return JsonResponse({"revision": draft.revision})
