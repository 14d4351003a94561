import zlib
from typing import Any

from django.db import migrations


def compress(apps: Any, _: object) -> None:
    trials = apps.get_model("practice", "Trial").objects
    for pk in list(trials.exclude(packed_bundle=b"").values_list("pk", flat=True)):
        trials.filter(pk=pk).update(packed_bundle=zlib.compress(trials.get(pk=pk).packed_bundle))


class Migration(migrations.Migration):
    dependencies = [("practice", "0005_one_kind_of_record")]

    operations = [migrations.RunPython(compress)]
