; The GPU's side of the mailbox that mailbox.rs describes. `make stubs` has llc turn this into
; stubs.s, so the waits, the cache controls and the work-arounds for hazards there are LLVM's.

target triple = "amdgcn-amd-amdhsa"

; The launcher fills this in.
@__toyc_mailbox = external protected addrspace(1) global ptr addrspace(1)
; How many questions have been asked, and how many calls have been queued since the last.
@__toyc_asked = external hidden addrspace(1) global i32
@__toyc_queued = external hidden addrspace(1) global i32

; Hands a call to the host, and copies blocks of memory for it until it has the result.
define hidden i64 @__toyc_call(<4 x i32> %first, <4 x i32> %second, i32 %function) nounwind {
entry:
  %mailbox = load ptr addrspace(1), ptr addrspace(1) @__toyc_mailbox
  %at.function = getelementptr i8, ptr addrspace(1) %mailbox, i64 4
  %at.first = getelementptr i8, ptr addrspace(1) %mailbox, i64 16
  %at.second = getelementptr i8, ptr addrspace(1) %mailbox, i64 32
  %at.answered = getelementptr i8, ptr addrspace(1) %mailbox, i64 128
  %at.pulse = getelementptr i8, ptr addrspace(1) %mailbox, i64 132
  %at.from = getelementptr i8, ptr addrspace(1) %mailbox, i64 136
  %at.to = getelementptr i8, ptr addrspace(1) %mailbox, i64 144
  store i32 %function, ptr addrspace(1) %at.function
  store <4 x i32> %first, ptr addrspace(1) %at.first
  store <4 x i32> %second, ptr addrspace(1) %at.second
  store i32 0, ptr addrspace(1) @__toyc_queued
  br label %ask

ask:
  %asked = load i32, ptr addrspace(1) @__toyc_asked
  %ticket = add i32 %asked, 1
  store i32 %ticket, ptr addrspace(1) @__toyc_asked
  store atomic i32 %ticket, ptr addrspace(1) %mailbox release, align 4
  br label %wait

wait:
  %last.pulse = phi i32 [ 0, %ask ], [ %pulse, %pause ]
  %tries = phi i32 [ 0, %ask ], [ %next.tries, %pause ]
  %answered = load atomic i32, ptr addrspace(1) %at.answered acquire, align 4
  %is.answered = icmp eq i32 %answered, %ticket
  br i1 %is.answered, label %answer, label %pause

; The wait ends if the host says so with a pulse of 0, or gives no sign of life in 2^26 tries.
pause:
  call void @llvm.amdgcn.s.sleep(i32 2)
  %pulse = load atomic i32, ptr addrspace(1) %at.pulse monotonic, align 4
  %is.silent = icmp eq i32 %pulse, %last.pulse
  %one.more = add i32 %tries, 1
  %next.tries = select i1 %is.silent, i32 %one.more, i32 0
  %is.stopped = icmp eq i32 %pulse, 0
  %is.gone = icmp eq i32 %next.tries, 67108864
  %is.over = or i1 %is.stopped, %is.gone
  br i1 %is.over, label %end, label %wait

end:
  call void @llvm.amdgcn.endpgm()
  unreachable

answer:
  %from = load ptr addrspace(1), ptr addrspace(1) %at.from
  %to = load ptr addrspace(1), ptr addrspace(1) %at.to
  %is.result = icmp eq ptr addrspace(1) %to, null
  br i1 %is.result, label %return, label %copy

copy:
  %offset = phi i32 [ 0, %answer ], [ %next.offset, %copy ]
  %source = getelementptr i8, ptr addrspace(1) %from, i32 %offset
  %target = getelementptr i8, ptr addrspace(1) %to, i32 %offset
  %words = load <16 x i32>, ptr addrspace(1) %source, align 16
  store <16 x i32> %words, ptr addrspace(1) %target, align 16
  %next.offset = add i32 %offset, 64
  %is.copied = icmp eq i32 %next.offset, 256
  br i1 %is.copied, label %ask, label %copy

return:
  %result = ptrtoint ptr addrspace(1) %from to i64
  ret i64 %result
}

; The same for a call that prints its one argument: it joins the queue, unless that is full. The
; result is `putchar`'s.
define hidden i64 @__toyc_post(<4 x i32> %first, <4 x i32> %second, i32 %function) nounwind {
entry:
  %queued = load i32, ptr addrspace(1) @__toyc_queued
  %is.full = icmp eq i32 %queued, 4096
  br i1 %is.full, label %call, label %post

call:
  %result = tail call i64 @__toyc_call(<4 x i32> %first, <4 x i32> %second, i32 %function)
  ret i64 %result

post:
  %mailbox = load ptr addrspace(1), ptr addrspace(1) @__toyc_mailbox
  %queue = getelementptr i8, ptr addrspace(1) %mailbox, i64 512
  %place = getelementptr i64, ptr addrspace(1) %queue, i32 %queued
  %argument = extractelement <4 x i32> %first, i32 0
  %pair = insertelement <4 x i32> %first, i32 %function, i32 1
  %pairs = bitcast <4 x i32> %pair to <2 x i64>
  %both = extractelement <2 x i64> %pairs, i32 0
  store atomic i64 %both, ptr addrspace(1) %place monotonic, align 8
  %next = add i32 %queued, 1
  store i32 %next, ptr addrspace(1) @__toyc_queued
  %byte = and i32 %argument, 255
  %wide = zext i32 %byte to i64
  ret i64 %wide
}
