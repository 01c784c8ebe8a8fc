; A walk along a list is rotated. Its calls stay in order, and it need not end.
; wrong: @tgt(ptr %list) { => @tgt(ptr %list) willreturn {
; wrong: call void @visit(ptr %here) => call void @visit(ptr %list)
define void @src(ptr %list) {
entry:
  br label %test
test:
  %node = phi ptr [ %list, %entry ], [ %next, %body ]
  call void @tick()
  %done = icmp eq ptr %node, null
  br i1 %done, label %exit, label %body
body:
  call void @visit(ptr %node)
  %next = load ptr, ptr %node
  br label %test
exit:
  ret void
}

define void @tgt(ptr %list) {
entry:
  call void @tick()
  %empty = icmp eq ptr %list, null
  br i1 %empty, label %exit, label %body
body:
  %here = phi ptr [ %list, %entry ], [ %next, %body ]
  call void @visit(ptr %here)
  %next = load ptr, ptr %here
  call void @tick()
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %body
exit:
  ret void
}

declare void @tick()
declare void @visit(ptr)
