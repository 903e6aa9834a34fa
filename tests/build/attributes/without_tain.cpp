// Another library's source in a target that links Tain. It keeps its warnings.

struct Widget {
  [[unheard_of]] int width;
  [[toolkit::property]] int height;
};
