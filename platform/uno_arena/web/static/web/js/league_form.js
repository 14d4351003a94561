// The league form: an address from the name, and only the options that the preset has.

const { name, slug, preset } = document.getElementById("id_name").form.elements;

function suggestAddress() {
  const letters = name.value.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  slug.value = letters.replace(/[^a-z0-9]+/g, "-").slice(0, slug.maxLength).replace(/^-|-$/g, "");
}

if (slug && !slug.value) {
  name.addEventListener("input", suggestAddress);
  slug.addEventListener("input", () => name.removeEventListener("input", suggestAddress));
}

// Each option's field lists its value under every preset that it applies to.
function showOptions() {
  for (const field of document.querySelectorAll("[data-by-preset]")) {
    const usual = JSON.parse(field.dataset.byPreset)[preset.value];
    field.disabled = usual === undefined;
    field.closest(".field").hidden = field.disabled;
    if (field.options) field.options[0].text = `As in the preset: ${usual}`;
    else field.placeholder = usual;
  }
}

if (preset) {
  preset.addEventListener("change", showOptions);
  showOptions();
}
