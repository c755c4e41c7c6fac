// Starts the OpenAPI viewer. Its validator is a service on the internet, so that is off.
const isDark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.classList.toggle("dark-mode", isDark);
SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#viewer",
  validatorUrl: null,
  tryItOutEnabled: true,
});
