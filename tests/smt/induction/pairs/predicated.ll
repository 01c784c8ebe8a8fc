; A range check becomes invariant.
; wrong: %rest = icmp ule i32 %n, %length => %rest = icmp ule i32 %length, %length
; wrong: %wide = and i1 %first, %frozen => %wide = and i1 %first, %rest
define void @src(ptr %a, i32 %n, i32 %length) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %check = icmp ult i32 %i, %length
  call void (i1, ...) @llvm.experimental.guard(i1 %check) [ "deopt"(i32 %i) ]
  store volatile i32 %i, ptr %a
  %i.next = add nuw i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr %a, i32 %n, i32 %length) {
entry:
  %first = icmp ult i32 0, %length
  %rest = icmp ule i32 %n, %length
  %frozen = freeze i1 %rest
  %wide = and i1 %first, %frozen
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  call void (i1, ...) @llvm.experimental.guard(i1 %wide) [ "deopt"(i32 %i) ]
  store volatile i32 %i, ptr %a
  %i.next = add nuw i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare void @llvm.experimental.guard(i1, ...)
