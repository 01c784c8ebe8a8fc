; The check compares ends that only the source's last iteration shows not to wrap. The scopes hold across iterations.
; wrong: %a.end = getelementptr i8, ptr %a, i64 %bytes => %a.end = getelementptr i8, ptr %a, i64 %n
; wrong: %clash = and i1 %x1, %x2 => %clash = xor i1 %x1, %x1
define void @src(ptr noundef %a, ptr noundef %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %q = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %x, ptr %q
  %i.next = add nuw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @tgt(ptr noundef %a, ptr noundef %b, i64 %n) {
entry:
  %bytes = shl i64 %n, 2
  %a.end = getelementptr i8, ptr %a, i64 %bytes
  %b.end = getelementptr i8, ptr %b, i64 %bytes
  %x1 = icmp ult ptr %a, %b.end
  %x2 = icmp ult ptr %b, %a.end
  %clash = and i1 %x1, %x2
  %odd = trunc i64 %n to i1
  %none = icmp eq i64 %n, 0
  %unfit = or i1 %odd, %none
  %scalar = or i1 %clash, %unfit
  br i1 %scalar, label %loop, label %vector
vector:
  %index = phi i64 [ 0, %entry ], [ %index.next, %vector ]
  %from = getelementptr inbounds i32, ptr %a, i64 %index
  %wide = load <2 x i32>, ptr %from, align 4, !alias.scope !0
  %to = getelementptr inbounds i32, ptr %b, i64 %index
  store <2 x i32> %wide, ptr %to, align 4, !noalias !0
  %index.next = add nuw i64 %index, 2
  %done = icmp eq i64 %index.next, %n
  br i1 %done, label %exit, label %vector
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %q = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %x, ptr %q
  %i.next = add nuw i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
