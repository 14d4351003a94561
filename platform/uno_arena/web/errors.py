"""The pages shown when a request can't be served. Each says what to do next."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


def error_page(
    request: HttpRequest | None, status: HTTPStatus, heading: str, advice: str
) -> HttpResponse:
    """Render an error. With no request, the page needs neither a session nor the database."""
    cards = [suit + digit for suit, digit in zip("RYB", str(status.value), strict=True)]
    context = {"heading": heading, "advice": advice, "cards": cards}
    return HttpResponse(render_to_string("error.html", context, request), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "It was garbled, too large, or sent to a host name that this site doesn't serve."
    return error_page(None, HTTPStatus.BAD_REQUEST, "That request can't be read", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = str(exception) or "Sign in with an account that has the right to see it."
    return error_page(request, HTTPStatus.FORBIDDEN, "This page isn't open to you", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer alike whether a thing is missing or private, so as to give nothing away."""
    advice = "Check the address. A private league shows only to members who are signed in."
    return error_page(request, HTTPStatus.NOT_FOUND, "There is no such page", advice)


def server_error(request: HttpRequest) -> HttpResponse:
    advice = "The fault is ours, and it has been logged. Try again in a moment."
    return error_page(None, HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong", advice)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload the page and send it again. The site needs cookies for its forms."
    return error_page(request, HTTPStatus.FORBIDDEN, "That form has expired", advice)
