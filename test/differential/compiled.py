"""Calls a compiled module, through the C interface alone."""

import ctypes
import subprocess
from collections import defaultdict
from ctypes import byref, c_char_p, c_double, c_int, c_int64, c_void_p

import numpy as np
from generator.meshes import node_weights
from interpreter.shapes import SHAPES

TRAPS = 1 | 4 | 8  # on x86-64: FE_INVALID, FE_DIVBYZERO and FE_OVERFLOW
libdg = None


class Failure(Exception):
    """The product has done something wrong."""


def command(*words):
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode:
        raise Failure(f"{words[0]} ended with status {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout


def load_runtime(folder):
    """Links the whole of libdg as a shared library, whose symbols the modules then find."""
    global libdg
    flags = command("pkg-config", "--libs", "dg").split()
    at = flags.index("-ldg")
    flags[at : at + 1] = ["-Wl,--whole-archive", "-l:libdg.a", "-Wl,--no-whole-archive"]
    command("cc", "-shared", "-o", folder / "libdg.so", "-Wl,--no-as-needed", *flags, "-lmvec")
    libdg = ctypes.CDLL(str(folder / "libdg.so"), ctypes.RTLD_GLOBAL)
    libdg.dg_error.restype = c_char_p
    libdg.dg_space_faces.restype = c_void_p
    return libdg


def check(status):
    if status:
        raise Failure(libdg.dg_error().decode())


def address(array):
    return c_void_p(array.ctypes.data)


class Cells(ctypes.Structure):
    _fields_ = [
        ("shape", c_int),
        ("order", c_int),
        ("count", c_int64),
        ("nodes", c_void_p),
        ("tags", c_void_p),
        ("group", c_char_p),
    ]


class MeshArrays(ctypes.Structure):
    _fields_ = [
        ("dim", c_int),
        ("node_count", c_int64),
        ("coords", c_void_p),
        ("list_counts", c_int * 3),
        ("lists", ctypes.POINTER(Cells) * 3),
    ]


def boundary_faces(mesh):
    """Yields each one's element, vertices and group."""
    ends = np.vstack(mesh.corners).max(0)
    for item, (name, corners) in enumerate(zip(mesh.shapes, mesh.corners, strict=True)):
        if corners.min() > 0 and (corners < ends).all():
            continue
        for index, face in enumerate(SHAPES[name].faces):
            centre = corners[face].mean(0)
            for axis in np.flatnonzero((centre == 0) | (centre == ends)):
                periodic = f"periodic_{axis}_{'r' if centre[axis] else 'l'}"
                yield (
                    item,
                    face,
                    periodic if np.isfinite(mesh.periods[axis]) else mesh.boundaries[mesh.kinds[item, index]],
                )


def create_mesh(mesh):
    places = [node_weights(name, mesh.order) @ corners for name, corners in zip(mesh.shapes, mesh.corners, strict=True)]
    _, first, numbers = np.unique(np.rint(4 * np.vstack(places)), axis=0, return_index=True, return_inverse=True)
    coords = np.vstack(mesh.nodes)[first]
    nodes = np.split(numbers.astype(np.int64).ravel(), np.cumsum([len(each) for each in places])[:-1])
    number = list(SHAPES).index
    elements = [Cells(number(name), mesh.order, 1, address(own)) for name, own in zip(mesh.shapes, nodes, strict=True)]
    groups = defaultdict(list)
    for item, face, group in boundary_faces(mesh):
        groups[SHAPES[mesh.shapes[item]].shape_of_face(face).name, group].append(nodes[item][face])
    groups = {key: np.array(faces) for key, faces in groups.items()}
    faces = [
        Cells(number(name), 1, len(own), address(own), None, group.encode()) for (name, group), own in groups.items()
    ]
    lists = [(Cells * len(each))(*each) for each in (elements, faces)]
    made = c_void_p()
    arrays = MeshArrays(coords.shape[1], len(coords), address(coords), (len(elements), len(faces)), tuple(lists))
    check(libdg.dg_mesh_create(byref(arrays), byref(made)))
    return made


def face_order(site, coords):
    """Face points have no promised order. For each of libdg's, this finds the interpreter's, a face at a time."""
    order = np.empty(site.size, int)
    for shape, rows in site.rows.items():
        faces = site.elements[shape].face_of_point
        same_face = faces[:, None] == faces
        # A face's points follow each other, quads first. Points on an edge differ in the mean of their face.
        mine = site.coords[rows]
        mine = mine + np.pi * (same_face / same_face.sum(1, keepdims=True)) @ mine
        sizes = np.bincount(faces)[np.argsort([-len(face) for face in SHAPES[shape].faces])]
        runs = np.repeat(range(len(sizes)), sizes)
        same_run = runs[:, None] == runs
        theirs = coords[rows] + np.pi * (same_run / same_run.sum(1, keepdims=True)) @ coords[rows]
        nearest = abs(theirs[:, :, None] - mine[:, None]).sum(3).argmin(2)
        order[rows] = np.take_along_axis(rows, nearest, 1)
    return order


def compile_module(source, flags, sanitizer):
    """With a sanitizer, clang finishes dgc's work and instruments the kernels."""
    path = source.with_suffix(".o")
    if not sanitizer or "--target=cuda" in flags:
        command("dgc", source, *flags, "-o", path)
        return path
    command("dgc", source, *flags, "--emit=llvm", "-o", path.with_suffix(".ll"))
    instrument = [f"-fsanitize={sanitizer}", "-mllvm", f"-force-attribute=sanitize_{sanitizer}"]
    command("clang", "-c", "-O1", "-fPIC", *instrument, path.with_suffix(".ll"), "-o", path)
    return path


def load_module(path, caller):
    externs = [f"--defsym={name}={ctypes.cast(each, c_void_p).value}" for name, each in caller.functions.items()]
    command("ld", "-shared", *externs, "-o", path.with_suffix(".so"), path)
    return ctypes.CDLL(str(path.with_suffix(".so")))


class Plan:
    """Of a module whose prefix is `m`. `domains` are the arguments of m_create."""

    def __init__(self, library, domains, caller):
        self.library, self.caller, self.plan, self.orders = library, caller, c_void_p(), {}
        check(
            library.m_create(*(c_int64(each) if isinstance(each, int) else each for each in domains), byref(self.plan))
        )

    def destroy(self):
        self.library.m_destroy(self.plan)

    def space(self, type):
        function = self.library[f"m_space_{type.space}"]
        function.restype = c_void_p
        space = c_void_p(function(self.plan))
        return c_void_p(libdg.dg_space_faces(space)) if type.faces else space

    def order(self, type):
        """The interpreter's row for each of libdg's points."""
        site = self.caller.module.site_of(type)
        if not hasattr(site, "mesh"):
            return np.arange(site.size)
        if site not in self.orders:
            coords = np.empty(site.coords.shape)
            check(libdg.dg_space_coords(self.space(type), address(coords)))
            self.orders[site] = face_order(site, coords) if type.faces else np.arange(site.size)
            if abs(coords - site.coords[self.orders[site]]).max() > 1e-9:
                raise Failure(f"the points of {type} are not where they should be")
        return self.orders[site]

    def upload(self, parameter, values):
        """Returns the argument, and a function that takes its values back."""
        if parameter.mode == "value":
            return c_double(values.item()), lambda: values
        if parameter.is_plain:
            pointer = self.caller.array(parameter.type, values)
            return pointer, lambda: self.caller.read(parameter.type, pointer)
        order = self.order(parameter.type)
        given, field = values[order], c_void_p()
        if not parameter.type.space:
            return address(given), lambda: given
        check(libdg.dg_field_create(self.space(parameter.type), parameter.type.components, byref(field)))
        check(libdg.dg_field_set(field, address(given)))

        def download():
            check(libdg.dg_field_get(field, address(given)))
            libdg.dg_field_destroy(field)
            return given[np.argsort(order)]

        return field, download

    def call(self, name, parameters, values, traps):
        """Returns what each parameter holds afterwards. With `traps`, a floating-point exception is a failure."""
        arguments = {each.name: self.upload(each, values[each.name]) for each in parameters}
        function = self.library[f"m_{name}"]
        self.caller.calls = 0
        libdg.feenableexcept(TRAPS if traps else 0)
        status = function(self.plan, *(argument for argument, _ in arguments.values()))
        libdg.fedisableexcept(TRAPS)
        check(status)
        return {name: download() for name, (_, download) in arguments.items()}
