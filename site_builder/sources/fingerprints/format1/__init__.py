"""The digests of code that results stored in format 1 carry. Frozen: any change here reruns them all."""

from site_builder.sources.fingerprints.format1.lookup import Format1Fingerprints

__all__ = ["Format1Fingerprints"]
