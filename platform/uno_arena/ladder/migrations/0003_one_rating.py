from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps
from django.db.models import F


def adopt_the_fit(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Make the ladder's figure the only rating, and shift each version's history to end on it.

    Past fits were not stored. The shift keeps what each match gained, except the version's first.
    """
    ratings = apps.get_model("ladder", "Rating").objects.using(schema_editor.connection.alias)
    changes = apps.get_model("ladder", "RatingChange").objects.using(ratings.db)
    fitted = ratings.filter(fit_mu__isnull=False, games__gt=0)
    for rating in fitted:
        history, shift = changes.filter(version=rating.pk), rating.fit_mu - rating.mu
        history.update(mu=F("mu") + shift)
        history.filter(order__gt=history.order_by("order").values("order")[:1]).update(
            mu_before=F("mu_before") + shift
        )
        history.filter(games=rating.games).update(mu=rating.fit_mu, sigma=rating.fit_sigma)
    fitted.update(mu=F("fit_mu"), sigma=F("fit_sigma"))


class Migration(migrations.Migration):
    dependencies = [("ladder", "0002_fit")]

    operations = [migrations.RunPython(adopt_the_fit, migrations.RunPython.noop)]
