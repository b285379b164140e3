"""Makes chart.json from Natural Earth and survey.toml. Needs shapely; the product does not."""
