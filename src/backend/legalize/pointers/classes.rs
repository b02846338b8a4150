//! Finds the pointers that may be *wide*: those whose upper word may be other than zero.
//!
//! The address of an object fits in one word. A wide pointer comes from an integer, from arithmetic
//! that leaves every object behind, or from memory that something other than a pointer has been
//! stored in, as in a union.
//!
//! To tell the last, pointers are sorted into *classes*: two that may point into the same object
//! are in one class (Steensgaard, "Points-to Analysis in Almost Linear Time", 1996). Within a
//! class, each pointer has an offset, so that the fields of a structure stay apart (Lattner,
//! Lenharth and Adve, "Making Context-Sensitive Points-to Analysis with Heap Cloning Practical",
//! 2007). One class has all the wide pointers.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    CastOp, FuncId, Function, GlobalId, InstId, InstKind, Module, Piece, Step, Type, Value,
};
use crate::support::id::{PrimaryMap, define_id};

/// Each round follows pointers through memory one step further. After these, all that are loaded or
/// stored count as wide.
const MAX_ROUNDS: usize = 24;

/// An array inside a structure is kept apart from the other fields if it has at most this many
/// bytes.
const MAX_FIELD_BYTES: u64 = 1024;

/// What can hold a pointer. A store stands for the value that it stores.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Local(FuncId, Value),
    Result(FuncId),
    Global(GlobalId),
    AnyWide,
}

bitflags::bitflags! {
    /// What is true of some pointer in a class.
    #[derive(Clone, Copy, Default)]
    struct Facts: u8 {
        const IS_ADDRESS = 1;
        /// It is null, or another small number.
        const IS_NUMBER = 1 << 1;
        const IS_MOVED = 1 << 2;
        /// It is moved by an index of 64 bits.
        const IS_MOVED_FAR = 1 << 3;
        const BECOMES_INTEGER = 1 << 4;
    }
}

define_id! {
    /// A node of the union-find forest whose trees are the classes.
    Node
}

#[derive(Clone, Copy)]
struct Link {
    parent: Node,
    /// How many bytes the pointer lies after its parent.
    offset: i64,
    /// For a root: the class's offsets are known only up to multiples of this. 0 if they are exact.
    period: i64,
    facts: Facts,
}

/// A load or a store.
#[derive(Clone, Copy)]
struct Access {
    address: Node,
    size: u64,
    /// What it moves, if that is a pointer.
    pointer: Option<Node>,
}

struct Classes<'m> {
    module: &'m Module,
    nodes: FxHashMap<Holder, Node>,
    links: PrimaryMap<Node, Link>,
    accesses: Vec<Access>,
    /// Each pointer into an array that is a field, with the pointer to its structure.
    into_fields: Vec<(Node, Node)>,
    has_changed: bool,
}

pub(super) fn wide_pointers(module: &Module) -> FxHashSet<Holder> {
    let (nodes, links, accesses, into_fields) = Default::default();
    let mut classes = Classes { module, nodes, links, accesses, into_fields, has_changed: false };
    let wide = classes.node(Holder::AnyWide);
    classes.links[wide].period = 1;
    for (id, global) in &module.globals {
        global.initial.iter().for_each(|piece| classes.add_piece(id, piece));
    }
    for (id, function) in module.functions.iter().filter(|(_, it)| summary(it).is_none()) {
        function.all_insts().for_each(|(inst, _)| classes.add_inst(id, inst));
    }
    for round in 0.. {
        classes.has_changed = false;
        classes.follow_memory(wide, round >= MAX_ROUNDS);
        if !classes.has_changed {
            classes.follow_integers(wide);
        }
        if !classes.has_changed {
            break;
        }
    }
    let nodes = std::mem::take(&mut classes.nodes).into_iter();
    nodes.filter(|&(_, node)| classes.find(node).0 == wide).map(|(holder, _)| holder).collect()
}

/// What a function of the C library does to memory. To look inside these would put the whole heap
/// into one class.
#[derive(Clone, Copy)]
enum Summary {
    Allocates,
    Reallocates,
    Copies,
    Fills,
}

fn summary(function: &Function) -> Option<Summary> {
    match function.name.split('.').next().filter(|_| function.is_internal)? {
        "malloc" | "calloc" | "aligned_alloc" | "free" => Some(Summary::Allocates),
        name if name.starts_with("__toyc_heap") || name.starts_with("__toyc_stack") => {
            Some(Summary::Allocates)
        }
        "realloc" => Some(Summary::Reallocates),
        "memcpy" | "memmove" | "__toyc_move" => Some(Summary::Copies),
        "memset" | "__toyc_set" => Some(Summary::Fills),
        _ => None,
    }
}

fn fits_one_word(value: Value) -> bool {
    value.all_bits().is_some_and(|bits| bits >> 32 == 0)
}

impl Classes<'_> {
    fn add_piece(&mut self, global: GlobalId, piece: &Piece) {
        let (start, size) = (self.node(Holder::Global(global)), piece.size(&self.module.types));
        let address = self.moved(start, piece.offset.into());
        let pointer = match piece.value {
            Value::Global(target) => {
                let target = self.node(Holder::Global(target));
                Some(self.moved(target, piece.addend.into()))
            }
            number if size == 8 && fits_one_word(number) => Some(self.new_node(Facts::IS_NUMBER)),
            _ => None,
        };
        self.accesses.push(Access { address, size, pointer });
    }

    fn add_inst(&mut self, owner: FuncId, id: InstId) {
        let function = &self.module.functions[owner];
        let (inst, own) = (&function.insts[id], Holder::Local(owner, Value::Inst(id)));
        match inst.kind {
            InstKind::Alloca(..) => self.note(own, Facts::IS_ADDRESS),
            InstKind::Load { address } | InstKind::Gather { addresses: address, .. } => {
                self.access(owner, address, inst.ty, own)
            }
            InstKind::Store { value, address }
            | InstKind::Scatter { values: value, addresses: address, .. } => {
                let is_pointer = self.flow(owner, value, own);
                // Zeros make no pointer wide.
                if is_pointer || value.all_bits() != Some(0) {
                    self.access(owner, address, self.module.type_of(function, value), own);
                }
            }
            InstKind::Gep { pointee, base, ref indices } => {
                self.add_gep(owner, own, base, pointee, indices)
            }
            InstKind::Cast { op: CastOp::IntToPtr, value } if fits_one_word(value) => {
                self.note(own, Facts::IS_NUMBER)
            }
            InstKind::Cast { op: CastOp::IntToPtr, .. } => self.join(own, Holder::AnyWide),
            InstKind::Cast { op: CastOp::PtrToInt, value } if inst.ty.width() > 32 => {
                let node = self.node_of(owner, value);
                self.note_node(node, Facts::BECOMES_INTEGER);
            }
            InstKind::Return(Some(value)) => _ = self.flow(owner, value, Holder::Result(owner)),
            InstKind::Call { ref args, .. } => {
                self.add_call(owner, own, inst.kind.callee().expect("calls are direct"), args)
            }
            // A phi, a select or a cast gives one of its operands.
            ref kind if self.is_pointer(inst.ty) => {
                kind.for_each_operand(|value| _ = self.flow(owner, value, own))
            }
            _ => {}
        }
    }

    fn add_gep(
        &mut self,
        owner: FuncId,
        own: Holder,
        base: Value,
        pointee: Type,
        indices: &[Value],
    ) {
        let (types, function) = (&self.module.types, &self.module.functions[owner]);
        let (mut offset, mut facts) = (0i64, Facts::IS_MOVED);
        let (result, mut start) = (self.node(own), self.node_of(owner, base));
        for (count, step) in (1..).zip(types.gep_steps(pointee, indices)) {
            if let Some(bytes) = Step::total(std::iter::once(step)) {
                offset = offset.wrapping_add(bytes);
            } else if let Step::Element { index, stride } = step {
                self.unify(start, start, stride as i64);
                let width = self.module.type_of(function, function.low_word(index)).int_bits();
                facts.set(
                    Facts::IS_MOVED_FAR,
                    width > Some(32) || facts.contains(Facts::IS_MOVED_FAR),
                );
            }
            // A pointer into an array of numbers stays inside it. So it gets a class of its own,
            // and indexing a name in a list's node does not blur where the node has its links.
            if let (Step::Field { .. }, Some(ty)) =
                (step, types.gep_target(pointee, &indices[..count]))
                && types.is_aggregate(ty)
                && types.innermost(ty).is_number()
                && types.size(ty) <= MAX_FIELD_BYTES
                && let Ok(field) = i32::try_from(offset)
            {
                let address = self.moved(start, field.into());
                self.accesses.push(Access { address, size: types.size(ty), pointer: None });
                start = self.new_node(Facts::IS_ADDRESS);
                self.links[start].period = 1;
                self.into_fields.push((start, address));
            }
        }
        self.unify(result, start, (offset as i32).into());
        self.note_node(result, facts);
        if i32::try_from(offset).is_err() || matches!(base, Value::Null(_)) {
            self.join(own, Holder::AnyWide);
        }
    }

    fn add_call(&mut self, owner: FuncId, own: Holder, callee: FuncId, args: &[Value]) {
        let target = &self.module.functions[callee];
        match (summary(target), args) {
            (Some(Summary::Allocates), _) => self.note(own, Facts::IS_ADDRESS),
            (Some(Summary::Reallocates), &[old, _]) => {
                self.flow(owner, old, own);
                self.note(own, Facts::IS_ADDRESS);
            }
            (Some(Summary::Copies), &[to, from, _]) => {
                [to, from].into_iter().for_each(|arg| _ = self.flow(owner, arg, own))
            }
            (Some(Summary::Fills), &[to, byte, _]) => {
                self.flow(owner, to, own);
                if byte.all_bits() != Some(0) {
                    self.overwrite(owner, to);
                }
            }
            _ if target.is_declaration() => args.iter().for_each(|&arg| self.overwrite(owner, arg)),
            _ => {
                for (index, &arg) in (0..).zip(args) {
                    self.flow(owner, arg, Holder::Local(callee, Value::Param(index)));
                }
                if self.is_pointer(target.result) {
                    self.join(own, Holder::Result(callee));
                }
            }
        }
    }

    /// If `value` is a pointer, the library may write through it: one number if it is the address
    /// of such a field, and else any run of bytes.
    fn overwrite(&mut self, owner: FuncId, value: Value) {
        let (types, function) = (&self.module.types, &self.module.functions[owner]);
        if self.is_pointer(self.module.type_of(function, value)) {
            let address = self.node_of(owner, value);
            let field = match function.definition(value) {
                Some(InstKind::Gep { pointee, indices, .. }) if indices.len() > 1 => {
                    types.gep_target(*pointee, indices)
                }
                _ => None,
            };
            let number = field.filter(|&ty| ty.is_number() && ty != Type::I8);
            let size = number.map_or(1, |number| types.size(number));
            self.unify(address, address, number.is_none().into());
            self.accesses.push(Access { address, size, pointer: None });
        }
    }

    fn access(&mut self, owner: FuncId, address: Value, ty: Type, moved: Holder) {
        let size = self.module.types.access_size(self.module.types.lanes(ty).1);
        let (address, pointer) =
            (self.node_of(owner, address), self.is_pointer(ty).then(|| self.node(moved)));
        self.accesses.push(Access { address, size, pointer });
    }

    /// Joins the pointers that are loaded from and stored to the same place. If any other access
    /// overlaps that place, they are wide.
    fn follow_memory(&mut self, wide: Node, gives_up: bool) {
        let (pointers, numbers): (Vec<Access>, Vec<Access>) =
            self.accesses.iter().partition(|access| access.pointer.is_some());
        // For each byte of a pointer in memory, which byte it is. `None` if accesses disagree.
        let mut bytes: FxHashMap<(Node, i64), Option<usize>> = FxHashMap::default();
        for &access in &pointers {
            for (index, byte) in self.bytes(access).enumerate() {
                bytes.entry(byte).or_insert(Some(index)).take_if(|known| *known != index);
            }
        }
        let mut seen = FxHashSet::default();
        for access in numbers {
            if !seen.insert((self.find(access.address), access.size)) {
                continue;
            }
            self.bytes(access).for_each(|byte| _ = bytes.entry(byte).and_modify(|it| *it = None));
        }
        let (mut first_at, mut pairs) = (FxHashMap::default(), Vec::new());
        for (access, pointer) in pointers.iter().filter_map(|&it| Some((it, it.pointer?))) {
            let is_mixed = gives_up || self.bytes(access).any(|byte| bytes[&byte].is_none());
            let first = *first_at.entry(self.bytes(access).next()).or_insert(pointer);
            pairs.push((pointer, if is_mixed { wide } else { first }));
        }
        pairs.into_iter().for_each(|(a, b)| self.unify(a, b, 0));
    }

    /// The class and the offset of each byte that `access` touches.
    fn bytes(&mut self, access: Access) -> impl Iterator<Item = (Node, i64)> + use<> {
        let (root, start) = self.find(access.address);
        let period = self.links[root].period;
        let offsets = start..start + access.size as i64;
        offsets.map(move |offset| (root, offset.checked_rem_euclid(period).unwrap_or(offset)))
    }

    /// Finds the classes that are used as integers. And if there are wide pointers, any of them may
    /// be made of an address that has been an integer.
    fn follow_integers(&mut self, wide: Node) {
        let has_wide = self.links.iter().any(|(node, link)| node != wide && link.parent == wide);
        for (field, structure) in self.into_fields.clone() {
            if self.find(structure).0 == wide {
                self.unify(field, wide, 0);
            }
        }
        for node in self.links.keys() {
            let Link { parent, facts, .. } = self.links[node];
            let is_counter = facts.contains(Facts::IS_NUMBER | Facts::IS_MOVED)
                && !facts.contains(Facts::IS_ADDRESS);
            let may_have_tag = facts.contains(Facts::BECOMES_INTEGER)
                && (has_wide || facts.contains(Facts::IS_MOVED_FAR));
            if parent == node && (is_counter || may_have_tag) {
                self.unify(node, wide, 0);
            }
        }
    }

    fn is_pointer(&self, ty: Type) -> bool {
        self.module.types.is_pointer(self.module.types.lanes(ty).1)
    }

    /// Notes that `to` may hold `value`, and returns true, if that is a pointer.
    fn flow(&mut self, owner: FuncId, value: Value, to: Holder) -> bool {
        let is_pointer = self.is_pointer(self.module.type_of(&self.module.functions[owner], value));
        if is_pointer {
            let (to, from) = (self.node(to), self.node_of(owner, value));
            self.unify(to, from, 0);
        }
        is_pointer
    }

    fn node_of(&mut self, owner: FuncId, value: Value) -> Node {
        match value {
            Value::Global(id) => self.node(Holder::Global(id)),
            Value::Vector(id) if let Some(lane) = self.module.vectors[id].splat() => {
                self.node_of(owner, lane)
            }
            _ if value.is_constant() => self.new_node(Facts::IS_NUMBER),
            _ => self.node(Holder::Local(owner, value)),
        }
    }

    fn node(&mut self, holder: Holder) -> Node {
        if let Some(&node) = self.nodes.get(&holder) {
            return node;
        }
        let is_global = matches!(holder, Holder::Global(_));
        let node = self.new_node(if is_global { Facts::IS_ADDRESS } else { Facts::empty() });
        *self.nodes.entry(holder).or_insert(node)
    }

    fn new_node(&mut self, facts: Facts) -> Node {
        self.links.push(Link { parent: self.links.next_key(), offset: 0, period: 0, facts })
    }

    fn moved(&mut self, parent: Node, offset: i64) -> Node {
        self.links.push(Link { parent, offset, period: 0, facts: Facts::empty() })
    }

    fn note(&mut self, holder: Holder, facts: Facts) {
        let node = self.node(holder);
        self.note_node(node, facts);
    }

    fn note_node(&mut self, node: Node, facts: Facts) {
        let (root, _) = self.find(node);
        self.links[root].facts |= facts;
    }

    fn join(&mut self, a: Holder, b: Holder) {
        let (a, b) = (self.node(a), self.node(b));
        self.unify(a, b, 0);
    }

    /// The root of the node's class, and how many bytes the node lies after it.
    fn find(&mut self, mut node: Node) -> (Node, i64) {
        let mut total = 0;
        while self.links[node].parent != node {
            let above = self.links[self.links[node].parent];
            let link = &mut self.links[node];
            (link.parent, link.offset) = (above.parent, link.offset + above.offset);
            (node, total) = (link.parent, total + link.offset);
        }
        (node, total)
    }

    /// Notes that `a` may lie `distance` bytes after `b`. The older root stays one, so the class of
    /// the wide pointers keeps its own.
    fn unify(&mut self, a: Node, b: Node, distance: i64) {
        let ((a, after_a), (b, after_b)) = (self.find(a), self.find(b));
        let gap = after_b + distance - after_a;
        let (child, root, gap) = if a > b { (a, b, gap) } else { (b, a, -gap) };
        let Link { period, facts, .. } = self.links[child];
        let period = gcd(self.links[root].period, if a == b { gap } else { period });
        self.has_changed |= a != b || period != self.links[root].period;
        if a != b {
            (self.links[child].parent, self.links[child].offset) = (root, gap);
        }
        self.links[root].period = period;
        self.links[root].facts |= facts;
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}
