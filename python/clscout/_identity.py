"""Finds, among pyopencl's devices, one that the command has listed in another process.

Indices cannot be carried over: pyopencl may have another loader, which lists other platforms in
another order. So a device is known by its platform, name, driver version, UUID and PCI address.
Devices that are alike in all of those are told apart by their order, which within a platform is the
driver's own.
"""

from __future__ import annotations

import struct
import uuid
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyopencl

from ._loader import device_info
from ._results import Device

# The ids and layouts are those of crates/clscout/src/catalog.
_NAME = 0x102B
_DRIVER_VERSION = 0x102D
_UUID = 0x106A
_PCI_BUS_INFO_KHR = 0x410F
_TOPOLOGY_AMD = 0x4037
_BUS_SLOT_DOMAIN_NV = (0x4008, 0x4009, 0x400A)
_UNKNOWN_DOMAIN = 0xFFFFFFFF
_LONGEST_TEXT = 1 << 16

_IDENTITY = ("platform", "name", "driver_version", "uuid", "pci")


class Match(NamedTuple):
    device: pyopencl.Device
    rests_on_platform_order: bool


def find_again(
    device: Device, others: Sequence[Device], platforms: Sequence[pyopencl.Platform]
) -> Match | None:
    """`others` are the rest of the devices that the command listed."""
    own_platform, own_position = _position(device)
    twins = [_position(other) for other in others if _is_twin(other, device)]
    siblings = [position for platform, position in twins if platform == own_platform]
    earlier_platforms = {platform for platform, _ in twins if platform < own_platform}

    # ocl-icd lists a platform again for each file that names its driver.
    distinct = {platform.int_ptr: platform for platform in platforms}.values()
    groups = [_fitting(platform, device) for platform in distinct]
    groups = [group for group in groups if len(group) == len(siblings) + 1]
    if not groups:
        return None
    group = groups[min(len(earlier_platforms), len(groups) - 1)]
    return Match(group[sum(position < own_position for position in siblings)], len(groups) > 1)


def _position(device: Device) -> tuple[int, int]:
    platform, position = device.index.split(":")
    return int(platform), int(position)


def _is_twin(other: Device, device: Device) -> bool:
    return all(getattr(device, name) in (None, getattr(other, name)) for name in _IDENTITY)


def _fitting(platform: pyopencl.Platform, device: Device) -> list[pyopencl.Device]:
    try:
        # Other platforms are asked nothing more, since one of them may be broken.
        if device.platform is not None and platform.name.strip() != device.platform:
            return []
        listed = platform.get_devices()
    except (pyopencl.Error, UnicodeDecodeError):
        return []
    return [candidate for candidate in listed if _fits(candidate.int_ptr, device)]


def _fits(handle: int, device: Device) -> bool:
    """What the command could not learn is not asked here: the query may have crashed its worker."""
    return (
        (device.name is None or _text(handle, _NAME) == device.name)
        and (
            device.driver_version is None or _text(handle, _DRIVER_VERSION) == device.driver_version
        )
        and (device.uuid is None or device_info(handle, _UUID, 16) == uuid.UUID(device.uuid).bytes)
        and (device.pci is None or device.pci in _pci_addresses(handle))
    )


def _text(handle: int, query: int) -> str:
    answer = device_info(handle, query, _LONGEST_TEXT) or b""
    return answer.partition(b"\0")[0].decode(errors="replace").strip()


def _pci_addresses(handle: int) -> Iterator[str]:
    """From Khronos's query, AMD's and NVIDIA's, as `Device::pci_address` reads them."""
    khronos = device_info(handle, _PCI_BUS_INFO_KHR, 16)
    if khronos:
        yield _address(*struct.unpack("4I", khronos))
    topology = device_info(handle, _TOPOLOGY_AMD, 24)
    if topology:
        yield _address(None, *topology[21:])
    bus, slot, domain = (_number(handle, query) for query in _BUS_SLOT_DOMAIN_NV)
    if bus is not None and slot is not None:
        yield _address(domain, bus, slot, 0)


def _number(handle: int, query: int) -> int | None:
    answer = device_info(handle, query, 4)
    return None if answer is None else int(struct.unpack("I", answer)[0])


def _address(domain: int | None, bus: int, device: int, function: int) -> str:
    start = "" if domain in (None, _UNKNOWN_DOMAIN) else f"{domain:04x}:"
    return f"{start}{bus:02x}:{device:02x}.{function:x}"
