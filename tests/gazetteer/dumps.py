"""Rows in the form of GeoNames' dumps."""


def dump_row(geonameid, name, lat, lon, feature="P.PPL", codes="US.TX.201", aliases="", others=""):
    country, first, second = codes.split(".")
    cells = [geonameid, name, name, aliases, lat, lon, *feature.split("."), country, others, first, second]
    return "\t".join(map(str, [*cells, "", "", 0, "", 10, "UTC", "2020-01-01"])) + "\n"
